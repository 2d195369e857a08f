"""One artifact with its goldens, read once and judged many times."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tuner.config.build import build
from tuner.config.readers import reader_of
from tuner.config.spec import VerifierSpec
from tuner.engine.deadline import within_time
from tuner.engine.errors import TunerError
from tuner.engine.limits import DEFAULT_TIMEOUT
from tuner.engine.report import Result
from tuner.engine.values import ABSENT, Value


@dataclass(frozen=True)
class Subject:
    actual: Value  # an Unfit where it could not be read or parsed
    goldens: Sequence[Value]
    case: dict[str, Value] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT

    def judge(self, spec: VerifierSpec) -> Result:
        verifier = build(spec, self.goldens)
        goldens = self.goldens if spec.needs_golden else [ABSENT]
        return within_time(self.timeout, lambda: verifier.judge(self.actual, goldens, self.case))

    def passes(self, spec: VerifierSpec) -> bool:
        """Judge a variant of the verifier. One that is an error, as when a path is gone, does not pass."""
        try:
            return self.judge(spec).verdict == "pass"
        except TunerError:
            return False


def read_subject(
    spec: VerifierSpec,
    artifact: object = None,
    goldens: Sequence[object] = (),
    case: dict[str, Value] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Subject:
    """Read the given artifact and goldens, else the verifier's own."""
    artifact = spec.artifact if artifact is None else artifact
    recorded = spec.snapshot is not None or "snapshot" in (case or {})
    if artifact is None and (spec.reads_artifact if recorded else spec.needs_artifact):
        raise TunerError("no artifact: give one, or name it in the verifier")
    read = reader_of(spec)
    expected = [read(golden, "golden") for golden in goldens or spec.goldens]
    if spec.sources:
        from tuner.analysis.observed import case_observer  # slow to import

        case = case_observer(spec)(artifact, goldens, case or {})
    return Subject(read(artifact, "artifact"), expected, case or {}, timeout)


def timed_out(result: Result) -> bool:
    first = result.checks[0]
    return first.id == "time" and any(failure.problem.startswith("over the limit") for failure in first.failures)
