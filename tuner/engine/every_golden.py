"""With several goldens, a negated check must hold against each."""

from collections.abc import Sequence

from tuner.engine.report import SEVERITY, CheckResult


def against_every_golden(ids: Sequence[str], rows: list[list[CheckResult]]) -> list[list[CheckResult]]:
    """Give these checks, in each golden's row, the worst result that they have in any."""
    worst = [max(column, key=lambda check: SEVERITY[check.verdict]) for column in zip(*rows, strict=True)]
    return [[worst[index] if check.id in ids else check for index, check in enumerate(row)] for row in rows]
