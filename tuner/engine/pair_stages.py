"""Steps that look at the golden while they change the artifact, and what they must know of an earlier `sort`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tuner.engine.display import show
from tuner.engine.pair import Pair, Stage, Test
from tuner.engine.paths import Selector
from tuner.engine.report import Failure
from tuner.engine.values import ABSENT, Location, Value, children_of


class FreeOrder(NamedTuple):
    """The lists of the artifact whose order no longer counts."""

    lists: list[Location]


def lists_from(at: Location, value: Value, deep: bool) -> Iterator[Location]:
    if isinstance(value, list):
        yield at
    if deep or not isinstance(value, list):
        for key, child in children_of(value):
            yield from lists_from((*at, key), child, deep)


class Sorting(NamedTuple):
    """Runs a `sort`, and notes which lists it reached."""

    stage: Stage
    path: Selector | None = None
    deep: bool = False

    def __call__(self, pair: Pair) -> Pair:
        pair = self.stage(pair)
        nodes = self.path.select(pair.actual) if self.path else [((), pair.actual)]
        if self.path and not self.deep:
            nodes = [(at, node) for at, node in nodes if isinstance(node, list)]
        lists = [found for at, node in nodes for found in lists_from(pair.location + at, node, self.deep)]
        return pair._replace(history=(*pair.history, FreeOrder(lists)))


class Mend(NamedTuple):
    """Applies a function of both values."""

    change: Callable[..., tuple[Value, Value]]
    path: Selector | None = None
    side: str = "both"

    def __call__(self, pair: Pair) -> Pair:
        depth = len(pair.location)
        free = (at for event in pair.history if isinstance(event, FreeOrder) for at in event.lists)
        unordered = {at[depth:] for at in free if at[:depth] == pair.location}
        selected = {at for at, _ in self.path.select(pair.actual)} if self.path else set()

        def within(at: Location) -> bool:
            return any(at[:end] in selected for end in range(len(at) + 1))

        actual, expected = self.change(
            pair.actual, pair.expected, within=within if self.path else None, unordered=unordered
        )
        return pair._replace(
            actual=pair.actual if self.side == "golden" else actual,
            expected=pair.expected if self.side == "artifact" else expected,
        )


class Mended(NamedTuple):
    """Runs a test on an artifact that may hold the golden's numbers by now, so what it finds tells of the golden."""

    test: Test

    def __call__(self, pair: Pair) -> Iterator[Failure]:
        for failure in self.test(pair):
            found = "" if failure.actual is ABSENT else f"after tolerance it reads {show(failure.actual)}"
            yield failure._replace(actual=ABSENT, detail=": ".join(filter(None, [failure.detail, found])))
