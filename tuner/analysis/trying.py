"""The verdict alone, for an artifact that is still being typed."""

from collections.abc import Iterator

from tuner.analysis.live import Judged, Request, judged, prepare


def verdict_on(request: Request) -> Iterator[Judged]:
    spec, subject = prepare(request)
    yield judged(subject.judge(spec), subject, 0)
