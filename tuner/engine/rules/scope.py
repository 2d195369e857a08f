"""What one run of a rule can see, and how much work it may do."""

from collections.abc import Callable, Iterator
from typing import Any

from tuner.engine.errors import Unfit
from tuner.engine.values import ABSENT, Value, children_of, kind_of, to_value

MAX_RULE_WORK = 1_000_000  # operations; each part of a comprehension costs one for every item
RULE_WORK_PER_VALUE = 40  # more for each value at hand, so that linear work fits at any size
CHARACTERS_PER_OPERATION = 64


class RuleFault(Unfit):
    """A rule cannot be evaluated. The text holds no data; the value at fault is kept apart."""

    def __init__(self, cause: str, value: Value = ABSENT, part: str = "") -> None:
        super().__init__(f"`{part}` {cause}" if part else cause)
        self.cause, self.value, self.part = cause, value, part


class Moment(str):
    """What `date()` gives: ISO 8601 text that compares as the time it names."""

    when: Any


def wrong_type(wanted: str, value: Value) -> RuleFault:
    return RuleFault(f"needs {wanted}, not {'a date' if isinstance(value, Moment) else kind_of(value)}", value)


def parts_within(value: Value) -> Iterator[Value]:
    """A value and all that it holds."""
    yield value
    for _, child in children_of(value):
        if isinstance(child, list | dict):
            yield from parts_within(child)
        else:
            yield child


class Scope:
    """All the state of one run, so that threads can share a rule."""

    def __init__(
        self, it: Value, golden: Value = ABSENT, case: dict[str, Value] | None = None, work: int = MAX_RULE_WORK
    ) -> None:
        self.it, self.golden, self.case, self.work = it, golden, case or {}, work
        self.sources = self.case.get("snapshot") or {}
        self.measured = False
        self.held: dict[object, Value] = {}  # loop variables, and results that no loop variable changes

    def spend(self, operations: int) -> None:
        self.work -= operations
        if self.work < 0 and not self.measured:
            self.measured = True
            parts = parts_within([self.it, self.golden, self.case])
            sizes = (1 + len(part) // CHARACTERS_PER_OPERATION if isinstance(part, str) else 1 for part in parts)
            self.work += RULE_WORK_PER_VALUE * sum(sizes)
        if self.work < 0:
            limit = f"{MAX_RULE_WORK:,} operations and {RULE_WORK_PER_VALUE} for each value"
            raise RuleFault(f"is past a rule's work limit of {limit}")

    def spend_on(self, value: Value) -> None:
        """Pay for reading the whole of a value."""
        for part in parts_within(value):
            self.spend(1 + len(part) // CHARACTERS_PER_OPERATION if isinstance(part, str) else 3)

    def look_up(self, name: str) -> Value:
        if name == "it":
            return self.it
        if name == "golden":
            if self.golden is ABSENT:
                raise RuleFault("is missing: there is no golden", part=name)
            return self.golden
        if name == "case":
            if name not in self.held:
                self.held[name] = to_value({key: item for key, item in self.case.items() if key != "snapshot"})
            return self.held[name]
        is_key = isinstance(self.it, dict) and name in self.it
        if name in self.sources:
            if is_key:
                raise RuleFault("is ambiguous: it is both a source and a key", part=name)
            if isinstance(self.sources[name], Unfit):
                raise RuleFault(f"cannot be read: {self.sources[name]}", part=name)
            return self.sources[name]
        if is_key:
            return self.it[name]
        cause = "there is no such key" if isinstance(self.it, dict) else f"`it` is {kind_of(self.it)}, not an object"
        raise RuleFault(f"is missing: {cause}", self.it, name)


Evaluate = Callable[[Scope], Value]
