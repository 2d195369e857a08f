"""`suggest` as a job for the workbench."""

from collections.abc import Iterator

from tuner.analysis.live import Request, prepare
from tuner.analysis.suggest import Advice, suggest


def advise(request: Request) -> Iterator[Advice]:
    yield suggest(*prepare(request))
