"""Cases as subjects, read once so that they can be judged by many variants of a verifier."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tuner.analysis.subject import Subject
from tuner.cases.case import Case
from tuner.config.readers import reader_of
from tuner.config.spec import VerifierSpec
from tuner.engine.errors import Unfit
from tuner.engine.limits import DEFAULT_TIMEOUT
from tuner.engine.values import Value


class ReadCase(NamedTuple):
    case: Case
    subject: Subject


def case_reader(spec: VerifierSpec, timeout: float = DEFAULT_TIMEOUT) -> Callable[[Case], ReadCase]:
    """Reads cases as the verifier reads its files. Judging one that has a problem is an error."""
    read, observe = reader_of(spec), None
    if spec.sources:
        from tuner.analysis.observed import case_observer  # slow to import

        observe = case_observer(spec, trouble=Unfit)

    @cache
    def own_goldens() -> list[Value]:
        return [read(path, "golden") for path in spec.goldens]

    def read_case(case: Case) -> ReadCase:
        if problem := case.problem or spec.lack_in(case.artifact, case.fields):
            return ReadCase(case._replace(problem=problem), Subject(Unfit(problem), [Unfit(problem)], {}, timeout))
        goldens = [read(golden, "golden") for golden in case.goldens] or own_goldens()
        try:
            fields = observe(case.artifact, case.goldens, case.fields) if observe else case.fields
        except Unfit as trouble:
            return read_case(case._replace(problem=str(trouble)))
        return ReadCase(case, Subject(read(case.artifact, "artifact"), goldens, fields, timeout))

    return read_case


def read_subjects(spec: VerifierSpec, cases: Iterable[Case], timeout: float = DEFAULT_TIMEOUT) -> Iterator[ReadCase]:
    return map(case_reader(spec, timeout), cases)
