"""The time limit. Only a signal can end a runaway pattern, so it holds on a Unix main thread alone."""

import signal
from collections.abc import Callable
from contextlib import suppress

from tuner.engine.report import CheckResult, Failure, Result


def within_time(seconds: float, judge: Callable[[], Result]) -> Result:
    """Gives `unknown` when the time is up."""
    previous = None
    try:
        with suppress(AttributeError, ValueError):  # not Unix, or not the main thread
            if seconds and not signal.getitimer(signal.ITIMER_REAL)[0]:  # a timer of the host program is left alone
                previous = signal.signal(signal.SIGALRM, signal.default_int_handler)  # as Ctrl+C: nothing swallows it
                signal.setitimer(signal.ITIMER_REAL, seconds)
        return judge()
    except KeyboardInterrupt:
        if previous is None or signal.getitimer(signal.ITIMER_REAL)[0]:
            raise
        return Result("unknown", [CheckResult("time", "unknown", [Failure((), f"over the limit of {seconds:g} s")])])
    finally:
        if previous is not None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
