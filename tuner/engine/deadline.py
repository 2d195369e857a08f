"""The time limit. Only a signal can end a runaway pattern, so it holds on a Unix main thread alone."""

import signal
from collections.abc import Callable
from contextlib import suppress

from tuner.engine.report import CheckResult, Failure, Result


class Overtime(BaseException):
    """Judging took too long. It is no Exception, so that no library swallows it."""


def raise_overtime(*_: object) -> None:
    raise Overtime


def within_time(seconds: float, judge: Callable[[], Result]) -> Result:
    """Judge, or give `unknown` when the time is up. A timer of the host program is left alone."""
    previous = None
    with suppress(AttributeError, ValueError):  # not Unix, or not the main thread
        if not signal.getitimer(signal.ITIMER_REAL)[0]:
            previous = signal.signal(signal.SIGALRM, raise_overtime)
            signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return judge()
    except Overtime:
        failure = Failure((), f"judging took longer than the time limit of {seconds:g} s", fatal=True)
        return Result("unknown", [CheckResult("timeout", "unknown", [failure])])
    finally:
        if previous is not None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
