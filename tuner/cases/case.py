"""One case."""

from collections.abc import Sequence
from typing import NamedTuple

from tuner.engine.values import Value


class Case(NamedTuple):
    id: str
    line: int
    artifact: object  # as `verify` takes it: a `str` is a file's content, a `Path` is a file, all else is a value
    goldens: Sequence[object]  # likewise; empty where the verifier's own serve
    label: bool | None  # is the answer truly right?
    group: str | None
    fields: dict[str, Value]  # `input`, and all that rides along
    problem: str = ""  # why the line is no usable case
