"""Probing, and saving the escapes, as jobs for the workbench."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tuner.analysis.live import Request, subject_of
from tuner.analysis.probe.report import Escape, ProbeReport
from tuner.analysis.probe.run import probe
from tuner.analysis.probe.saving import save_escapes
from tuner.analysis.subject import Subject
from tuner.config.parse import parse_spec
from tuner.config.spec import VerifierSpec
from tuner.engine.values import ABSENT


def prepare_probe(request: Request) -> tuple[VerifierSpec, Subject]:
    """Unlike other jobs, a probe can do without an artifact."""
    spec = parse_spec(request.text, request.path)
    if request.artifact is not None or spec.artifact:
        return spec, subject_of(spec, request)
    return spec, replace(subject_of(spec, replace(request, artifact="")), actual=ABSENT)


def run_probe(request: Request) -> Iterator[ProbeReport]:
    yield probe(*prepare_probe(request))


def run_saving(request: Request, path: Path, escapes: list[Escape]) -> Iterator[int]:
    yield save_escapes(path, *prepare_probe(request), escapes, request.mapping if path == request.cases else {})
