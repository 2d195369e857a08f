"""Probing, and saving the escapes, as jobs for the workbench."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tuner.analysis.live import Request, prepare, spec_of, subject_of
from tuner.analysis.probe.report import Escape, ProbeReport
from tuner.analysis.probe.run import probe
from tuner.analysis.probe.saving import save_escapes
from tuner.analysis.subject import Subject
from tuner.config.spec import VerifierSpec
from tuner.engine.errors import TunerError, Unfit
from tuner.engine.values import ABSENT


def prepare_probe(request: Request) -> tuple[VerifierSpec, Subject]:
    """Unlike other jobs, a probe can do without an artifact."""
    spec = spec_of(request)
    if request.artifact is not None or spec.artifact:
        return spec, subject_of(spec, request)
    return spec, replace(subject_of(spec, replace(request, artifact="")), actual=ABSENT)


def as_artifact(source: str, spec: VerifierSpec, subject: Subject) -> tuple[VerifierSpec, Subject]:
    """A source in the artifact's place, before just the checks that take it with `from`."""
    own = (check for check in spec.checks if check.source == source)
    if not (checks := tuple(replace(check, source=None, sources=()) for check in own if check.sources == (source,))):
        raise TunerError(f"only checks that read {source} alone, with `from`, can be probed")
    if isinstance(value := subject.case["snapshot"].get(source, Unfit("it is not in the snapshot")), Unfit):
        raise TunerError(f"{source}: {value}")
    form = "text" if isinstance(value, str) else "json"
    return replace(spec, steps=(), checks=checks, format=form), replace(subject, actual=value)


def run_probe(request: Request, source: str = "") -> Iterator[ProbeReport]:
    yield probe(*(as_artifact(source, *prepare(request)) if source else prepare_probe(request)))


def run_saving(request: Request, path: Path, escapes: list[Escape]) -> Iterator[int]:
    yield save_escapes(path, *prepare_probe(request), escapes, request.mapping if path == request.cases else {})
