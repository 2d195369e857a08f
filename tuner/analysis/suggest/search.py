"""The search as a whole: every golden and every start, first without lossy steps and only then with them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from tuner.analysis.subject import Subject
from tuner.analysis.suggest.advice import Advice, Suggestion
from tuner.analysis.suggest.budget import Budget, Exhausted
from tuner.analysis.suggest.chains import Chooser
from tuner.analysis.suggest.changes import Found
from tuner.analysis.suggest.repair import Repair, is_forbidden
from tuner.analysis.suggest.starts import parsed, reachable, revived
from tuner.analysis.suggest.variants import Trials, edits_of, holds, steps_by_owner, switched, undone
from tuner.config.spec import VerifierSpec
from tuner.engine.catalogue import RISKS
from tuner.engine.deadline import within_time
from tuner.engine.display import visible
from tuner.engine.report import Failure, Result

MAX_SUGGESTIONS = 3
MAX_STATEMENTS = 10
SMALL_SEARCH = 20_000  # only one that has cost less goes on to look for alternatives
JUDGINGS_OF_TIME = 3  # the whole search may take this many times the limit for judging once


def statements(spec: VerifierSpec, real: list[tuple[str, Failure]]) -> list[str]:
    named = len(spec.checks) > 1
    lines = {f"{f'[{visible(id_)}] ' * named}{f.at}: {f.message}": None for id_, f in real[:MAX_STATEMENTS]}
    return [*lines, *["and more, left out"] * (len(real) > MAX_STATEMENTS)]


def with_own_steps(spec: VerifierSpec, variant: VerifierSpec, trials: Trials) -> VerifierSpec:
    """Switch a step of the verifier on, rather than add one of the same name."""
    for edit in edits_of(spec, variant):
        lists = steps_by_owner(variant)
        for step in (*lists[edit.owner], *(lists[()] if len(spec.checks) == 1 else ())):
            twin = not step.enabled and step.name == edit.step.name and step.risk == edit.step.risk
            if edit.action == "add" and twin and trials.passes(own := switched(undone(variant, edit.step), step)):
                variant = own
                break
    return variant


class Search:
    """Collects what it finds as it goes, so that a limit leaves the best so far."""

    def __init__(self, spec: VerifierSpec, subject: Subject, result: Result) -> None:
        self.spec, self.result, self.budget = spec, result, Budget()
        self.trials = Trials(subject, self.budget)
        several = spec.needs_golden and len(subject.goldens) > 1
        alone = [Trials(replace(subject, goldens=[golden]), self.budget) for golden in subject.goldens if several]
        self.by_golden = alone or [self.trials]
        self.suggestions: list[tuple[tuple[int, int], Suggestion]] = []
        self.real: list[tuple[str, Failure]] | None = None
        self.complete = False

    def run(self) -> Result:
        with suppress(Exhausted):
            self.attempt(Chooser(self.budget))
            self.complete = True
            if not self.suggestions:
                self.attempt(Chooser(self.budget, lossy=True))
            best = min(self.suggestions, key=lambda entry: entry[0])[1] if self.suggestions else None
            for change in best.changes[-2:] if best else ():
                if best and change.risk == best.risk != "safe" and self.budget.spent < SMALL_SEARCH:
                    self.attempt(Chooser(self.budget, best.risk == "lossy", frozenset([change.name])))
        return self.result

    def attempt(self, chooser: Chooser) -> None:
        forbidden = is_forbidden(self.spec, self.result.checks)  # then the search only sorts out what is real
        for trials in self.by_golden:
            for variant in self.variants(trials, chooser):
                if not forbidden:
                    self.offer(Found(self.spec, variant, trials), chooser)

    def variants(self, trials: Trials, chooser: Chooser) -> Iterator[VerifierSpec]:
        spec, repair = self.spec, Repair(trials, chooser)
        opened = list(parsed(spec, trials, chooser))
        others = chain(reachable(spec, trials, chooser, self.result), revived(spec, trials, chooser))
        for start in chain(opened, [spec], others):
            variant, real = repair.all_checks(start)
            if not real:
                yield with_own_steps(spec, trials.pruned(spec, variant), trials)
            elif start is (opened or [spec])[0] and not self.complete and len(real) < len(self.real or [*real, None]):
                self.real = real
        for step in spec.all_steps():
            if step.enabled and trials.passes(variant := switched(spec, step)):
                yield variant

    def offer(self, found: Found, chooser: Chooser) -> None:
        if not found.edits:
            return
        rating = found.rating()
        names = sorted(edit.step.name for edit in found.edits)
        if RISKS[rating[0]] == "lossy" and not chooser.lossy:
            return
        if any(sorted(known.steps) == names and earlier <= rating for earlier, known in self.suggestions):
            return
        if suggestion := found.suggestion(self.trials):
            self.suggestions = [entry for entry in self.suggestions if sorted(entry[1].steps) != names]
            self.suggestions.append((rating, suggestion))

    def advice(self) -> Advice:
        ranked = [suggestion for _, suggestion in sorted(self.suggestions, key=lambda entry: entry[0])]
        # An alternative that takes many more steps than the best is noise.
        kept = [one for one in ranked if len(one.changes) <= len(ranked[0].changes) + 1][:MAX_SUGGESTIONS]
        if kept and kept[0].risk != "lossy":
            return Advice(self.result.verdict, kept, [])
        real = self.real or failures_in(self.result)
        return Advice(self.result.verdict, kept, statements(self.spec, real), self.complete)


def failures_in(result: Result) -> list[tuple[str, Failure]]:
    """What decides against a pass, each with its check's id."""
    return [(check.id, failure) for check in result.checks if not holds(check) for failure in check.failures]


def searched(spec: VerifierSpec, subject: Subject, result: Result) -> Search:
    search = Search(spec, subject, result)
    if [check.id for check in result.checks] == [check.id for check in spec.checks]:  # else judging ran out of time
        within_time(JUDGINGS_OF_TIME * subject.timeout, search.run)
    return search


def suggest(spec: VerifierSpec, subject: Subject) -> Advice:
    """Find the changes to a verifier that make an artifact pass, or say which differences are real."""
    result = subject.judge(spec)
    return Advice("pass", [], []) if result.verdict == "pass" else searched(spec, subject, result).advice()
