"""Testing a suspected cause: take it out of some failures, and see whether the versions still disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import regex

from alteron.search.bench import Bench
from alteron.search.explain.cases import Case
from alteron.search.explain.characters import CHARACTERS
from alteron.search.explain.findings import Experiment
from alteron.search.explain.normal_forms import FORMS
from alteron.search.explain.reach import Reach, measure_reach
from alteron.search.explain.tokenizers import Tokenizers, normalised
from alteron.search.explain.traits import WORD, Trait
from alteron.task.inputs import Texts

UNSEEN_CUT = Trait("truncation", "measured")
"""Truncation that no tokenizer states."""

_FIRST, _MOST = 8, 24  # failures tried; the rest only if the first are promising
_FEWEST = 3
_CONFIRMS, _REFUTES = 0.8, 0.4  # shares of those tried


@dataclass(frozen=True)
class Result:
    tried: int = 0
    healed: int = 0
    """Both versions pass."""
    spread: int = 0
    """Both fail: the baseline does to the changed text what the candidate does to any."""

    @property
    def experiment(self) -> Experiment | None:
        return Experiment(self.tried, max(self.healed, self.spread)) if self.tried >= _FEWEST else None

    @property
    def confirms(self) -> bool:
        return self.tried >= _FEWEST and max(self.healed, self.spread) >= _CONFIRMS * self.tried

    @property
    def refutes(self) -> bool:
        return self.tried >= _FEWEST and max(self.healed, self.spread) < _REFUTES * self.tried


@dataclass
class Laboratory:
    bench: Bench | None
    tokenizers: Tokenizers
    reserve: int
    """Calls that are kept for shrinking."""
    reach: Reach | None = None
    """What `find_reach` found."""

    def find_reach(self, cases: Sequence[Case]) -> Reach | None:
        if self.bench:
            self.reach = measure_reach(self.bench, cases, most=(self.bench.left - self.reserve) * 3 // 4)
        return self.reach

    def test(self, trait: Trait, failures: Sequence[Case]) -> Result:
        change = self._change(trait)
        if trait.kind == "word-added":  # without what a negation adds, no label would flip
            failures = [case for case in failures if case.old[0].label == case.old[-1].label]
        if trait == UNSEEN_CUT and self.reach:
            failures = [case for case in failures if case.shown in self.reach.measured]
        if not (change and self.bench):
            return Result()
        first = self._run(self.bench, trait, change, failures[:_FIRST])
        promising = 2 * max(first.healed, first.spread) > first.tried or first.tried < _FEWEST
        return self._run(self.bench, trait, change, failures[:_MOST]) if promising else first

    def _change(self, trait: Trait) -> Callable[[Texts], Texts] | None:
        if trait.kind in FORMS:
            return lambda texts: normalised(texts, trait.kind)
        if trait.kind == "characters":
            return CHARACTERS[trait.value].taken_out
        if trait == UNSEEN_CUT:
            return self.reach.as_cut if self.reach else None
        if trait.kind == "truncation" and self.tokenizers.new:
            return self.tokenizers.new.as_cut
        return partial(_without_word, trait.value) if trait.kind in ("word", "word-added") else None

    def _run(self, bench: Bench, trait: Trait, change: Callable[[Texts], Texts], cases: Sequence[Case]) -> Result:
        changed = [(case, inputs) for case in cases if all(map(all, inputs := [*map(change, case.trial.inputs)]))]
        # A random model must first fail again, or asking anew would pass for a cure.
        wanted = [texts for case, inputs in changed for texts in (*case.trial.inputs, *inputs)]
        bench.ask(bench.new, wanted, most=(bench.left - self.reserve) / 2)
        bench.ask(bench.old, filter(bench.new.known.__contains__, wanted), most=bench.left - self.reserve)
        outcomes = []
        for case, inputs in changed:
            before, after = _outcome(bench, case, case.trial.inputs), _outcome(bench, case, inputs)
            # Where the baseline needs the word too, its absence shows nothing.
            if before == (True, False) and after and (after[0] or not trait.kind.startswith(("word", "characters"))):
                outcomes.append(after)
        healed = 0 if trait.kind == "truncation" else outcomes.count((True, True))
        return Result(len(outcomes), healed, outcomes.count((False, False)))


def _outcome(bench: Bench, case: Case, inputs: Sequence[Texts]) -> tuple[bool, bool] | None:
    old, new = bench.old.recall(inputs), bench.new.recall(inputs)
    return (case.trial.passed(old, new), case.trial.passed(new, old)) if old and new else None


def _without_word(word: str, texts: Texts) -> Texts:
    marked = (WORD.sub(lambda found: "\0" if found[0].casefold() == word else found[0], text) for text in texts)
    return tuple(regex.sub(r"(?<!\S)\0 ?|\0", "", text).strip() for text in marked)
