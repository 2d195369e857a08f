"""Walks artifact and golden together, field by field, and finds the steps that each field needs."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice

from tuner.analysis.pairing import pair_records
from tuner.analysis.suggest.budget import size_of
from tuner.analysis.suggest.chains import Chooser, key_of, run
from tuner.analysis.suggest.fields import Field, field_of, name_of_field, scalars_of
from tuner.analysis.suggest.guards import text_in
from tuner.analysis.suggest.moves import OPENERS, Move, compiled, plain_moves
from tuner.analysis.suggest.plans import Plan, aimed
from tuner.analysis.suggest.proposers import for_equality, readings
from tuner.engine.pair import Pair, Stage
from tuner.engine.report import Failure
from tuner.engine.values import Value, is_hollow, same

MAX_MISSES = 3  # in one field, after which the rest of it is not looked at
MAX_OPENED = 50  # values of one field in which JSON is looked for
LONG_TEXT, EXCERPT_LINES = 5_000, 20
VOLATILE_KEY = re.compile(
    r"(?:^|[-_ ])(?i:(?:uu|gu|p)?id|at|ts|time|timestamp|created|updated|modified|nonce|etag|elapsed|duration|latency"
    r"|took|ms)$|[a-z](?:Id|ID|At|Time|Ms)$|^(?i:elapsed|duration|latency)"
)
Column = Sequence[Pair]  # the values of one field, in every record


def is_container(value: Value) -> bool:
    return isinstance(value, list | dict)


def is_equal(pair: Pair) -> bool:
    return same(pair.actual, pair.expected)


def opening(pair: Pair, chooser: Chooser) -> list[Move]:
    """The steps that turn JSON in a text into its value, on whichever side is a text."""
    texts = [value for value in pair[:2] if isinstance(value, str)]
    if not texts or not all("{" in text or "[" in text for text in texts):
        return []

    def is_open(after: Pair) -> bool:
        return is_container(after.actual) and not isinstance(after.expected, str)

    chain = chooser.chain(pair, chooser.ordered(map(Move, OPENERS)), is_open)
    return [move._replace(opens=True) for move in chain or ()]


def excerpt(pair: Pair) -> Pair | None:
    """The first lines in which two long texts differ, on which a search is quick."""
    if not (isinstance(pair.actual, str) and isinstance(pair.expected, str) and len(pair.actual) > LONG_TEXT):
        return None
    lines = zip(pair.actual.split("\n"), pair.expected.split("\n"), strict=False)
    differing = list(islice((line for line in lines if line[0] != line[1]), EXCERPT_LINES))
    found, wanted = ("".join(f"{line[side]}\n" for line in differing) for side in (0, 1))
    return pair._replace(actual=found, expected=wanted) if len(found) < len(pair.actual) // 2 else None


def stray_keys(column: Column) -> int:
    return sum(len(pair.actual.keys() ^ pair.expected.keys()) for pair in column)


def applied(move: Move, column: Column) -> list[Pair]:
    stage = compiled(move.at(()))[1]
    return [stage(pair) for pair in column]


class Comparison:
    """Gathers the moves for one `equals`, and the differences that none of them mends."""

    def __init__(self, chooser: Chooser, clashes: Collection[Field], own: Sequence[Stage]) -> None:
        self.chooser = chooser
        self.clashes = clashes  # fields in which earlier steps have hidden that the currencies differ
        self.own = own  # the verifier's steps that may work on a value once it is cleaned, such as its `map`
        self.moves: list[Move] = []
        self.real: list[Failure] = []
        self.fields: set[Field] = set()  # that hold scalars
        self.has_one_value = False

    def plan(self, column: Column) -> Plan:
        self.has_one_value = len({field for pair in column for field, _ in scalars_of(pair.expected)}) < 2
        self.walk((), column)
        return Plan(aimed(self.moves, [pair.expected for pair in column], self.fields), self.real)

    def walk(self, field: Field, column: Column) -> None:
        self.chooser.budget.spend(len(column))
        column = self.opened(field, column)
        kinds: dict[type | None, list[Pair]] = defaultdict(list)
        for pair in column:
            alike = is_container(pair.actual) and type(pair.actual) is type(pair.expected)
            kinds[type(pair.actual) if alike else None].append(pair)
        for kind, handle in ((dict, self.objects), (list, self.lists), (None, self.scalars)):
            if kinds[kind]:
                handle(field, kinds[kind])

    def opened(self, field: Field, column: Column) -> Column:
        chain: list[Move] = []
        differing = (pair for pair in column if str in map(type, pair[:2]) and not is_equal(pair))
        for pair in islice(differing, MAX_OPENED):
            chain += [move for move in opening(pair, self.chooser) if move not in chain]
        chain.sort(key=lambda move: OPENERS.index(move.name))
        self.moves += [move.at(field) for move in chain]
        self.has_one_value &= not chain
        return [run(chain, pair) for pair in column] if chain else column

    def objects(self, field: Field, column: Column) -> None:
        for move in (Move("fold_keys", opens=True), Move("drop_nulls")):
            if self.chooser.allows(move) and (strays := stray_keys(column)):
                after = applied(move, column)
                if stray_keys(after) < strays:
                    self.moves.append(move.at(field))
                    column = after
        members: dict[str, list[Pair]] = defaultdict(list)
        for pair in column:
            for key, wanted in pair.expected.items():
                if key in pair.actual:
                    members[key].append(Pair(pair.actual[key], wanted, pair.case, (*pair.location, key)))
                else:
                    self.real.append(Failure(pair.location, "something is missing", wanted, missing=(key,)))
            extra = [key for key in pair.actual if key not in pair.expected]
            if extra and pair.expected and self.chooser.allows(Move("ignore_extra_keys")):
                self.moves.append(Move("ignore_extra_keys").at(field))
            else:
                self.real += [Failure((*pair.location, key), "not expected", actual=pair.actual[key]) for key in extra]
        for key, values in members.items():
            self.walk((*field, key), values)

    def lists(self, field: Field, column: Column) -> None:
        column = self.reshaped(field, column)
        items = []
        for pair in column:
            self.chooser.budget.spend(size_of(pair.actual))
            partners = pair_records(pair.actual, pair.expected)
            order = [right for left, right in partners if left is not None and right is not None]
            if order != sorted(order) and self.chooser.allows(Move("sort")):
                self.moves.append(Move("sort").at(field))
            for left, right in partners:
                if left is not None and right is not None:
                    items.append(Pair(pair.actual[left], pair.expected[right], pair.case, (*pair.location, left)))
                elif left is not None:
                    self.real.append(Failure((*pair.location, left), "not expected", actual=pair.actual[left]))
                elif right is not None:
                    self.real.append(Failure(pair.location, "an item is missing", pair.expected[right]))
        self.walk((*field, None), items)

    def reshaped(self, field: Field, column: Column) -> Column:
        """Apply the lossy steps that forgive repeats and the names of columns."""
        if self.chooser.allows(dedupe := Move("dedupe")) and any(len(p.actual) != len(p.expected) for p in column):
            after = applied(dedupe, column)
            if all(len(pair.actual) == len(pair.expected) for pair in after):
                self.moves.append(dedupe.at(field))
                column = after
        rows = [Pair(p.actual[0], p.expected[0], {}) for p in column if p.actual and p.expected]
        rows = [row for row in rows if type(row.actual) is type(row.expected) is dict]
        renamed = rows and all(len(row.actual) == len(row.expected) for row in rows)
        values = Move("row_values", opens=True)
        if renamed and self.chooser.allows(values) and stray_keys(applied(Move("fold_keys"), rows)):
            self.moves.append(values.at(field))
            return applied(values, column)
        return column

    def scalars(self, field: Field, column: Column) -> None:
        self.fields.add(field)
        differing = list({key_of(pair): pair for pair in column if not is_equal(pair)}.values())
        if not differing:
            return
        candidates = self.candidates(column, differing)
        chosen: list[Move] = []
        misses: list[Failure] = []
        for pair in differing:
            self.chooser.budget.spend(len(chosen))
            if chosen and (is_equal(after := run(chosen, pair)) or self.suits_own_steps(after)):
                continue
            if chain := self.chain(pair, candidates, chosen):
                chosen = self.chooser.ordered(dict.fromkeys([*chosen, *chain]))
                continue
            misses.append(Failure(pair.location, "", pair.expected, pair.actual))
            if len(misses) == MAX_MISSES:
                break
        if misses and self.may_drop(field):
            chosen, misses = [Move("drop")], []
        self.moves += [move.at(field) for move in chosen]
        self.real += misses

    def chain(self, pair: Pair, candidates: list[Move], chosen: list[Move]) -> list[Move] | None:
        if is_container(pair.actual) or is_container(pair.expected):
            return None
        guess = (sample := excerpt(pair)) and self.chooser.chain(sample, candidates, is_equal, chosen)
        if guess and is_equal(run(guess, pair)):
            return guess
        chain = self.chooser.chain(pair, candidates, is_equal, chosen)
        if chain or not self.own or self.suits_own_steps(pair):
            return chain
        return self.chooser.chain(pair, candidates, self.suits_own_steps, chosen)

    def suits_own_steps(self, pair: Pair) -> bool:
        for stage in self.own:
            pair = stage(pair)
        return bool(self.own) and is_equal(pair)

    def candidates(self, column: Column, differing: Column) -> list[Move]:
        if field_of(column[0].location) in self.clashes:
            return []
        proposed = [m for m in for_equality(differing, self.chooser.lossy) if not self.masks_all(m, differing[0])]
        return self.chooser.ordered([*plain_moves(), *readings(column), *proposed])

    def masks_all(self, move: Move, pair: Pair) -> bool:
        """It would leave nothing but a placeholder to compare."""
        if move.name != "mask" or not self.has_one_value:
            return False
        return is_hollow(re.sub(r"<\w+>", "", text_in(run([move], pair).expected)))

    def may_drop(self, field: Field) -> bool:
        volatile = field and field[-1] is not None and VOLATILE_KEY.search(name_of_field(field))
        return bool(volatile) and not self.has_one_value and self.chooser.allows(Move("drop").at(field))
