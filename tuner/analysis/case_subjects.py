"""Cases as subjects, read once so that they can be judged by many variants of a verifier."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tuner.analysis.subject import Subject
from tuner.cases.case import Case
from tuner.config.readers import reader_of
from tuner.config.spec import VerifierSpec
from tuner.engine.limits import DEFAULT_TIMEOUT
from tuner.engine.values import Value


class ReadCase(NamedTuple):
    case: Case
    subject: Subject


def read_subjects(spec: VerifierSpec, cases: Iterable[Case], timeout: float = DEFAULT_TIMEOUT) -> Iterator[ReadCase]:
    read = reader_of(spec)

    @cache
    def own_goldens() -> list[Value]:
        return [read(path, "golden") for path in spec.goldens]

    for case in cases:
        goldens = [read(golden, "golden") for golden in case.goldens] or own_goldens()
        yield ReadCase(case, Subject(read(case.artifact, "artifact"), goldens, case.fields, timeout))
