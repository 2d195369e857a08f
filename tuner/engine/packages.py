"""Packages that some features need. Passing their names to `needs_package` is what lists them in an export."""

from collections.abc import Iterator
from contextlib import contextmanager

from tuner.engine.errors import TunerError


@contextmanager
def needs_package(requirement: str) -> Iterator[None]:
    """Wrap an import, so that a missing package is an error with its install command."""
    try:
        yield
    except ImportError as error:
        raise TunerError(f"a package is missing ({error}): run  pip install '{requirement}'") from None
