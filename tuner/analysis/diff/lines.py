"""The lines that the two sides are built from."""

from enum import IntEnum

Span = tuple[int, int]
Spans = tuple[Span, ...]


class State(IntEnum):
    """How a line relates to the other side."""

    SAME = 0
    FILLER = 1  # this side has nothing here
    CHANGED = 2
    ALONE = 3  # the other side lacks it
    MOVED = 4  # the other side has it elsewhere


# Text, depth, label (a key, an index or a line number), state, marks. A plain tuple, since there can be millions.
Line = tuple[str, int, str | int, State, Spans]
Columns = tuple[list[Line], list[Line]]

FILLER: Line = ("", 255, -1, State.FILLER, ())


def restate(lines: list[Line], state: State, *, counted: bool = True) -> list[Line]:
    """Give a block of lines one state; an empty mark on its first line makes it one difference."""
    return [(*line[:3], state, ((0, 0),) if counted and not at else ()) for at, line in enumerate(lines)]


def place(columns: Columns, actual: list[Line], golden: list[Line]) -> None:
    """Append two blocks next to each other, filling up the shorter."""
    height = max(len(actual), len(golden))
    for column, block in zip(columns, (actual, golden), strict=True):
        column += block
        column += [FILLER] * (height - len(block))
