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
        Key("a", "a", "add_step", "Add one from the catalogue", "add", 2),
        Key("d,delete", "d", "remove_step", "Remove the step", "remove", 5),
        Key("K,shift+up", "K", "move_step(-1)", "Move the step up"),
        Key("J,shift+down", "J", "move_step(1)", "Move the step down"),
        Key("u,ctrl+z", "u", "undo", "Undo", "undo", 4),
        Key("U,ctrl+y", "U", "redo", "Redo"),
    ],
    "Look": [
        Key("v", "v", "flip", "Flip: as written, normalized", "normalized", 4),
        Key("n", "n", "jump(1)", "Go to the next difference", "next diff", 5),
        Key("N", "N", "jump(-1)", "Go back one difference"),
        Key("right_square_bracket", "]", "other_artifact(1)", "Try the next artifact", "next artifact", 3),
        Key("left_square_bracket", "[", "other_artifact(-1)", "Try the previous artifact"),
        Key("greater_than_sign", ">", "other_check(1)", "Select the next check"),
        Key("less_than_sign", "<", "other_check(-1)", "Select the previous check"),
        Key("r", "r", "rerun", "Judge again"),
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


def bindings() -> list[BindingType]:
    return [Binding(key.keys, key.action, key.meaning, show=False) for key in ALL_KEYS if key.keys]
