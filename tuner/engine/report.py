"""What judging returns, and how it is printed."""

from typing import NamedTuple

from tuner.engine.display import show, show_path, to_json, visible
from tuner.engine.values import ABSENT, Location, Value

SEVERITY = {"pass": 0, "warn": 1, "unknown": 2, "fail": 3}
EXIT_CODES = {"pass": 0, "fail": 1, "unknown": 3}


class Failure(NamedTuple):
    """One place where a check does not hold. Only `expected`, `detail` and `missing` may tell of the golden."""

    location: Location
    problem: str = ""
    expected: Value = ABSENT
    actual: Value = ABSENT
    detail: str = ""
    missing: Location = ()  # the rest of the path, which the artifact lacks
    note: str = ""  # the check's own `message`
    fatal: bool = False  # the value could not be judged, so negation does not help

    @property
    def at(self) -> str:
        return show_path(self.location + self.missing)

    @property
    def message(self) -> str:
        start, line = 0, ""
        if isinstance(self.expected, str) and isinstance(self.actual, str) and not self.problem:
            differing = (i for i, (a, b) in enumerate(zip(self.expected, self.actual, strict=False)) if a != b)
            start = next(differing, min(len(self.expected), len(self.actual)))
            line = f"from line {breaks + 1}" if (breaks := self.actual.count("\n", 0, start)) else ""
        sides = (("expected", self.expected), ("found", self.actual))
        found = ", ".join(f"{word} {show(value, start)}" for word, value in sides if value is not ABSENT)
        return visible(": ".join(filter(None, [self.problem, self.detail, line, found, self.note])))


class CheckResult(NamedTuple):
    id: str
    verdict: str
    failures: list[Failure]
    omitted: int = 0


class Result(NamedTuple):
    """The verdict (`pass`, `fail` or `unknown`) and the result of each check."""

    verdict: str
    checks: list[CheckResult]

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    @property
    def message(self) -> str:
        """The verdict as the first word, then a line per failure; checks that fail alike share one."""
        lines: dict[tuple[str, str], dict[str, None]] = {}
        for check in self.checks:
            more = [f"and {check.omitted:,} more, left out"] if check.omitted else []
            for text in [f"{failure.at}: {failure.message}" for failure in check.failures] + more:
                lines.setdefault((check.verdict, text), {})[visible(check.id)] = None
        return self.verdict.upper() + "".join(f"\n  {v} [{', '.join(ids)}] {text}" for (v, text), ids in lines.items())


def hide_expected(result: Result) -> Result:
    """Take out all that only the golden holds, for an agent under test."""
    checks = []
    for check in result.checks:
        hidden = [f._replace(expected=ABSENT, detail="", missing=()) for f in check.failures]
        unique = {(f.location, f.problem): f._replace(problem=f.problem or "differs") for f in hidden}
        checks.append(CheckResult(check.id, check.verdict, list(unique.values())))
    return Result(result.verdict, checks)


def failure_data(failure: Failure) -> dict[str, Value]:
    expected, actual = (None if value is ABSENT else value for value in (failure.expected, failure.actual))
    return {"at": failure.at, "expected": expected, "actual": actual, "message": failure.message}


def result_json(result: Result) -> str:
    checks = [{**check._asdict(), "failures": list(map(failure_data, check.failures))} for check in result.checks]
    return to_json({"verdict": result.verdict, "checks": checks})
