"""The workbench's runs. Each is a generator of plain results, the quickest first, and runs in a process of its own."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tuner.analysis.diff import Comparison, compare
from tuner.analysis.explain import CheckReport, Explanation, climbed, explain, outline, with_best_golden
from tuner.analysis.normalized import as_written, normalized
from tuner.analysis.remembering import remembering
from tuner.analysis.subject import Subject
from tuner.analysis.thinning import thinned
from tuner.cases.case import Case
from tuner.config.parse import parse_spec
from tuner.config.problems import VerifierError, short_path
from tuner.config.readers import reader_of
from tuner.config.spec import CheckSpec, VerifierSpec
from tuner.engine.deadline import within_time
from tuner.engine.errors import TunerError, Unfit
from tuner.engine.limits import DEFAULT_TIMEOUT
from tuner.engine.report import Result
from tuner.engine.values import ABSENT, Location, Value

Stamp = tuple[int, int, int] | None
KEEP_FROM = 200_000  # bytes; a smaller file is read again on every run
_kept: dict[Path, tuple[object, Value]] = {}


@dataclass(frozen=True)
class Request:
    """A verifier's text, and what takes the place of its files."""

    path: Path
    text: str
    artifact: object = None  # a Path, the content, or a value
    goldens: tuple[object, ...] = ()
    case: dict[str, Value] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    cases: Path | None = None  # in place of the verifier's own
    mapping: dict[str, str] = field(default_factory=dict)  # the case file's names for the fields
    opened: Case | None = None  # it takes the place of the artifact, the goldens and `case`


class View(NamedTuple):
    """What the data panes are to show, and `shown`: the key of what they show already."""

    check: str = ""
    normalized: bool = False
    shown: object = None


class Watched(NamedTuple):
    role: str
    stamp: Stamp


class Parsed(NamedTuple):
    name: str
    artifact: Path | None
    goldens: list[Path]
    files: dict[Path, Watched]
    checks: list[CheckReport]
    has_checks: bool  # false where the one `equals` is not written
    named_artifact: Path | None  # by the verifier itself
    cases: Path | None
    shared: list[Stamp]  # of the files on which every case rests


class Broken(NamedTuple):
    message: str
    line: int = 0  # in the verifier
    file: Path | None = None


class Judged(NamedTuple):
    verdict: str
    verdicts: dict[str, str]
    failures: dict[str, list[tuple[Location, str]]]  # by check, as `check` prints them
    milliseconds: float
    unparsed: bool  # the artifact is not in its format


class Shown(NamedTuple):
    key: object
    comparison: Comparison
    golden: int  # which of the goldens
    unreadable: str  # why there is no artifact to show


class Climbed(NamedTuple):
    checks: list[CheckReport]  # with their ladders, but not yet the steps' roles


Event = Parsed | Broken | Judged | Shown | Climbed | Explanation


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def source_key(spec: VerifierSpec, source: object) -> object:
    return source, stamp_of(source) if isinstance(source, Path) else None, spec.format, spec.encoding, spec.delimiter


def read_kept(spec: VerifierSpec, source: object, side: str) -> Value:
    """Read a large file again only when it has changed."""
    if not isinstance(source, Path) or (stamp := stamp_of(source)) is None or stamp[1] < KEEP_FROM:
        return reader_of(spec)(source, side)
    key = source_key(spec, source)
    if _kept.get(source, (None,))[0] != key:
        _kept[source] = key, reader_of(spec)(source, side)
    return _kept[source][1]


def sources_of(spec: VerifierSpec, request: Request) -> tuple[object, tuple[object, ...]]:
    if request.opened:
        return request.opened.artifact, tuple(request.opened.goldens) or spec.goldens
    return spec.artifact if request.artifact is None else request.artifact, request.goldens or spec.goldens


def subject_of(spec: VerifierSpec, request: Request) -> Subject:
    artifact, goldens = sources_of(spec, request)
    if request.opened and request.opened.problem:
        raise TunerError(f"line {request.opened.line} of the cases: {request.opened.problem}")
    if artifact is None and not request.opened:
        raise TunerError("no artifact: name one in the verifier (artifact: FILE), or open one")
    for path in [path for path in _kept if path != artifact and path not in goldens]:
        del _kept[path]
    expected = [read_kept(spec, golden, "golden") for golden in goldens]
    fields = request.opened.fields if request.opened else request.case
    return Subject(read_kept(spec, artifact, "artifact"), expected, fields, request.timeout)


def prepare(request: Request) -> tuple[VerifierSpec, Subject]:
    spec = parse_spec(request.text, request.path)
    return spec, subject_of(spec, request)


def parsed(spec: VerifierSpec, request: Request) -> Parsed:
    artifact, goldens = sources_of(spec, request)
    cases, shared = request.cases or spec.cases, [stamp_of(path) for path in (*spec.schema_files, *spec.goldens)]
    roles = [("schema", spec.schema_files), ("golden", (*spec.goldens, *goldens)), ("artifact", [artifact])]
    roles.append(("cases", [cases]))
    files = {p: Watched(role, stamp_of(p)) for role, paths in roles for p in paths if isinstance(p, Path)}
    golden_files = [golden for golden in goldens if isinstance(golden, Path)]
    checks = outline(spec, Subject(ABSENT, []), None)
    artifact_file = artifact if isinstance(artifact, Path) else None
    has_checks = bool(spec.checks[0].address)
    return Parsed(spec.name, artifact_file, golden_files, files, checks, has_checks, spec.artifact, cases, shared)


def judged(result: Result, subject: Subject, milliseconds: float) -> Judged:
    failures = {}
    for check in result.checks:
        more: list[tuple[Location, str]] = [((), f"and {check.omitted:,} more")] if check.omitted else []
        lines = [(f.location, f.message if f.at == "$" else f"{f.at}: {f.message}") for f in check.failures]
        failures[check.id] = lines + more
    verdicts = {check.id: check.verdict for check in result.checks}
    return Judged(result.verdict, verdicts, failures, milliseconds, isinstance(subject.actual, Unfit))


def check_named(spec: VerifierSpec, check_id: str) -> CheckSpec:
    return next((check for check in spec.all_checks() if check.id == check_id), spec.checks[0])


def shown(spec: VerifierSpec, subject: Subject, request: Request, view: View, golden: int) -> Iterator[Shown]:
    check = check_named(spec, view.check)
    artifact, goldens = sources_of(spec, request)
    key = [source_key(spec, source) for source in (artifact, *goldens[golden : golden + 1])]
    key += [(spec.text, check.id)] if view.normalized else [repr(check.value)] * (not check.path)
    if key == view.shown and any(source in _kept for source in (artifact, *goldens) if isinstance(source, Path)):
        return
    values = [as_written(subject, check)]

    def normalize() -> Result:
        values.append(normalized(spec, subject, check))
        return Result("pass", [])

    if view.normalized:
        within_time(request.timeout, normalize)
    actual, expected = values[-1]
    unreadable = str(actual) if isinstance(actual, Unfit) else ""
    yield Shown(key, compare(ABSENT if unreadable else actual, expected), golden, unreadable)


def run_live(request: Request, view: View) -> Iterator[Event]:
    try:
        spec = parse_spec(request.text, request.path)
        yield parsed(spec, request)
        subject = subject_of(spec, request)
        if view.shown is None and len(subject.goldens) < 2:
            # The panes need not wait for a verdict that may be slow, or an error.
            for first in shown(spec, subject, request, view._replace(normalized=False), 0):
                view = view._replace(shown=first.key)
                yield first
        artifact, _ = sources_of(spec, request)
        if isinstance(artifact, Path) and stamp_of(artifact) is None:  # most often it is about to be written
            raise TunerError(f"waiting for the artifact {short_path(artifact)}; a missing one fails `tuner check`")
        started = time.perf_counter()
        result = subject.judge(spec)
        yield judged(result, subject, 1000 * (time.perf_counter() - started))
        best, golden = with_best_golden(spec, subject)
        yield from shown(spec, best, request, view, golden)
        if _kept:  # the subject is large
            spec, subject = remembering(spec), thinned(spec, subject)
        yield Climbed(checks := climbed(spec, subject, result))
        yield explain(spec, subject, result, checks)
    except VerifierError as error:
        yield Broken(f"{error.path.name}:{error.line}: {error.cause}", error.line, error.file)
    except TunerError as error:
        yield Broken(str(error))
