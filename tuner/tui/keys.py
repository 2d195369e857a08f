"""The workbench's keys. The bindings, the key bar, the help and the command palette all come from this table."""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Key(NamedTuple):
    keys: str  # as Textual names them; empty for what only the palette offers
    label: str
    action: str
    meaning: str
    word: str = ""  # in the key bar
    rank: int = 9  # where the bar is too short, the lowest ranks stay


KEYS: dict[str, list[Key]] = {
    "Steps": [
        Key("x", "x", "explain", "Explain the verdict", "why", 1),
        Key("s", "s", "suggest", "Suggest steps that rescue it", "suggest", 1),
        Key("space", "space", "toggle_step", "Switch the step off or on", "toggle", 2),
        Key("a", "a", "add_step", "Add a step from the catalogue", "add", 2),
        Key("d,delete", "d", "remove_step", "Remove the step", "remove", 5),
        Key("K,shift+up", "K", "move_step(-1)", "Move the step up"),
        Key("J,shift+down", "J", "move_step(1)", "Move the step down"),
        Key("u,ctrl+z", "u", "undo", "Undo", "undo", 4),
        Key("U,ctrl+y", "U", "redo", "Redo"),
    ],
    "Look": [
        Key("v", "v", "flip", "Flip: as written, normalized", "normalized", 4),
        Key("n", "n", "jump(1)", "Next difference, or match", "next diff", 5),
        Key("N", "N", "jump(-1)", "Previous difference, or match"),
        Key("right_square_bracket", "]", "other_artifact(1)", "Try the next artifact or case", "next artifact", 3),
        Key("left_square_bracket", "[", "other_artifact(-1)", "Try the previous one"),
        Key("greater_than_sign", ">", "other_check(1)", "Select the next check"),
        Key("less_than_sign", "<", "other_check(-1)", "Select the previous check"),
        Key("r", "r", "rerun", "Judge again"),
    ],
    "Sources": [
        Key("R", "R", "observe", "Observe the sources, or cancel", "observe", 1),
        Key("V", "V", "other_source", "Show the check's next source", "source", 3),
        Key("S", "S", "other_stage", "Go to the next stage", "stage", 2),
    ],
    "Panes": [
        Key("z,f2", "z", "zoom", "Zoom the pane, or go back", "zoom", 5),
        Key("Z", "Z", "zoom_data", "Zoom artifact and golden"),
        Key("slash,f3", "/", "search", "Search in the pane", "search", 6),
        Key("y", "y", "copy", "Copy a line, report or YAML"),
        Key("E,f4", "E", "edit_outside", "Open the file in $EDITOR"),
        Key("T", "T", "app.switch_theme", "Switch light and dark"),
    ],
    "Cases": [
        Key("c", "c", "cases", "List the cases and their counts", "cases", 1),
        Key("l", "l", "label", "Label the case, or add as one", "label", 3),
        Key("b", "b", "own_artifact", "Go back to your own artifact", "own artifact", 3),
        Key("p", "p", "probe", "Probe with wrong variants", "probe", 4),
        Key("t", "t", "tune", "Tune on the labelled cases", "tune", 3),
    ],
    "Files": [
        Key("o", "o", "open_file", "Open other files", "open", 4),
        Key("P", "P", "paste", "Paste or type an artifact"),
        Key("f", "f", "field", "Add a check or step for a field", "field", 5),
        Key("g", "g", "accept", "Accept the artifact as golden"),
    ],
    "Verifier": [
        Key("i", "i", "edit", "Type in the YAML; esc leaves", "edit", 4),
        Key("w", "w", "save", "Save the verifier", "save", 2),
        Key("W", "W", "save_as", "Save a copy of the verifier"),
        Key("e", "e", "export", "Export a stand-alone script", "export", 2),
        Key("L", "L", "leave", "List samples and verifiers"),
        Key("question_mark", "?", "help", "Show the keys and signs", "help", 0),
        Key("q", "q", "app.quit", "Quit", "quit", 0),
    ],
}
ALL_KEYS = [key for group in KEYS.values() for key in group]

CASE_KEYS = [
    Key("enter", "enter", "open", "Open the case in the panes, or list the group", "open", 1),
    Key("right", "→", "other_filter(1)", "Choose the next filter; 1 to 8 choose one at once", "filter", 4),
    Key("left", "←", "other_filter(-1)", "Choose the previous filter"),
    Key("plus,equals_sign", "+", "label(True)", "Label the answer right, and go to the next", "right", 1),
    Key("minus", "-", "label(False)", "Label the answer wrong, and go to the next", "wrong", 1),
    Key("s", "s", "suggest", "Group the failures by the steps that would rescue them", "suggest", 3),
    Key("a", "a", "apply", "Apply the group's suggestion", "apply", 1),
    Key("space", "space", "toggle_step", "Go to the steps, and there switch one off or on", "steps", 2),
    Key("u,ctrl+z", "u", "bench('undo')", "Undo an edit of the verifier", "undo", 3),
    Key("U,ctrl+y", "U", "bench('redo')", "Redo"),
    Key("t", "t", "bench('tune')", "Tune on the labelled cases", "tune", 2),
    Key("r", "r", "bench('rerun')", "Judge again"),
    Key("w", "w", "bench('save')", "Save the verifier", "save", 4),
    Key("slash", "/", "search", "Search the listed cases", "search", 5),
    Key("n", "n", "find(1)", "Go to the next match"),
    Key("N", "N", "find(-1)", "Go to the previous match"),
    Key("z", "z", "zoom", "Zoom the pane, or go back", "zoom", 5),
    Key("escape,c", "esc", "back", "Go back", "back", 0),
    Key("question_mark", "?", "help", "Show the keys and signs", "help", 0),
    Key("q", "q", "app.quit", "Quit", "quit", 4),
]


def keys_for(*, cases: bool, opened: bool, sources: bool = False, stages: bool = False) -> list[Key]:
    """The keys that are worth a place in the key bar."""
    idle = ["cases", "tune"] * (not cases) + ["own_artifact"] * (not opened)
    idle += ["observe", "other_source"] * (not sources) + ["other_stage"] * (not stages)
    changes = {"other_artifact(1)": ("next case", 1), "label": ("label", 1)} if opened else {"label": ("add case", 5)}
    return [Key(*key[:4], *changes.get(key.action, key[4:])) for key in ALL_KEYS if key.action not in idle]


def bindings(keys: list[Key]) -> list[BindingType]:
    return [Binding(key.keys, key.action, key.meaning, show=False) for key in keys if key.keys]
