"""The help screen: the keys, the panes' signs and the words of the ladder."""

from collections.abc import Iterable
from itertools import zip_longest

from textual.content import Content

from tuner.config.kinds import RISK_MEANINGS
from tuner.tui.keys import CASE_KEYS, KEYS
from tuner.tui.looks import DIM, RISK_STYLES, fitted, lines
from tuner.tui.notes import STATUS_MEANINGS

SIGNS = {
    "≠": "changed",
    "+": "only here",
    "−": "missing here",
    "↕": "moved",
    "▌": "where the selected check fails",
    "· ↵ →": "a space, a line end, a tab",
    "~ ⚠": "a careful step, a lossy one",
}
CASE_SIGNS = {
    "FN": "a false negative: a right answer that does not pass",
    "FP": "a false positive: a wrong answer that passes",
    "▲ ▼": "the last edit made it pass, or fail",
    "rescued": "right answers that pass only with the step; below zero, only without it",
    "leaked": "the same for wrong answers",
}
MOVING = {"tab": "Go to the next pane", "ctrl+p": "Search all commands"}


def section(heading: str, entries: Iterable[tuple[str, str]], indent: int = 7) -> list[Content]:
    rows = [
        Content.assemble((f" {label:{indent}}", RISK_STYLES.get(label, "bold $text-primary")), meaning)
        for label, meaning in entries
    ]
    return [Content.styled(heading, f"bold {DIM}"), *rows, Content()]


def cases_help() -> Content:
    keys = section("Cases", ((key.label, key.meaning) for key in CASE_KEYS), 8)
    return lines(*keys, *section("Signs", CASE_SIGNS.items(), 8)[:-1])


def help_text(width: int) -> Content:
    """Two columns where they fit."""
    sections = [section(group, ((k.label, k.meaning) for k in keys if k.keys)) for group, keys in KEYS.items()]
    sections += [section("Signs in the panes", SIGNS.items()), section("Anywhere", MOVING.items())]
    left, right = ([row for part in sections[side::2] for row in part] for side in (0, 1))
    column = max(row.cell_length for row in left) + 1
    if column + max(row.cell_length for row in right) <= width:
        rows = [fitted(one, column) + other for one, other in zip_longest(left, right, fillvalue=Content())]
    else:
        rows = [row for part in sections for row in part]
    words = section("A step's role", STATUS_MEANINGS.items(), 12) + section("Its risk", RISK_MEANINGS.items(), 12)
    return lines(*rows, *words[:-1])
