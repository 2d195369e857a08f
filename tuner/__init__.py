"""Deterministic verifiers for an agent's work: `tuner.load(path).verify(artifact, *goldens, **case)`."""

import os

from tuner.engine.errors import TunerError
from tuner.engine.run import Verifier

__all__ = ["TunerError", "load"]


def load(path: str | os.PathLike[str]) -> Verifier:
    """Read a verifier from its file, or by the name of a bundled one. A mistake in it is a TunerError."""
    from tuner.config.build import build
    from tuner.config.parse import read_spec

    return build(read_spec(os.fspath(path)))
