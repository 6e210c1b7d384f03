"""Testing a suspected cause: take it out of some failures, and see whether the versions still disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import regex

from alteron.search.bench import Bench
from alteron.search.explain.cases import Case
from alteron.search.explain.characters import CHARACTER_KINDS
from alteron.search.explain.findings import Experiment
from alteron.search.explain.normal_forms import NORMAL_FORMS, normalised
from alteron.search.explain.tokenizers import TokenizerPair
from alteron.search.explain.traits import WORD, Trait
from alteron.search.explain.truncation import MeasuredLimit, measure_limit
from alteron.task.inputs import Texts

HIDDEN_TRUNCATION = Trait("truncation", "measured")
"""Truncation that no tokenizer states."""

_FIRST, _MOST = 8, 24  # failures tried; the rest only if the first are promising
_FEWEST = 3
_CONFIRMS, _REFUTES = 0.8, 0.4  # shares of those tried


@dataclass(frozen=True)
class Ablation:
    """The result of taking a trait out of some failures: how many were tried, and how often the versions then agree."""

    tried: int = 0
    both_pass: int = 0
    both_fail: int = 0
    """These count too: the baseline does to the changed text what the candidate does to any."""

    @property
    def confirming(self) -> int:
        """On how many failures both versions then pass, or both fail, whichever is more."""
        return max(self.both_pass, self.both_fail)

    @property
    def experiment(self) -> Experiment | None:
        """The counts as explain.json stores them, or None if fewer than three failures were tried."""
        return Experiment(self.tried, self.confirming) if self.tried >= _FEWEST else None

    @property
    def confirms(self) -> bool:
        """Whether at least three failures were tried, and at least 80% of them confirm the trait as the cause."""
        return self.tried >= _FEWEST and self.confirming >= _CONFIRMS * self.tried

    @property
    def refutes(self) -> bool:
        """Whether at least three failures were tried, and under 40% of them confirm the trait as the cause."""
        return self.tried >= _FEWEST and self.confirming < _REFUTES * self.tried


@dataclass
class CauseTester:
    """The means to test suspected causes: both models, their tokenizers, and the calls that it may not spend."""

    bench: Bench | None
    """None if a version cannot be asked about new inputs. Nothing is then tested."""
    tokenizers: TokenizerPair
    reserve: int
    """Calls that are kept for shrinking."""
    limit: MeasuredLimit | None = None
    """The length limit that `find_limit` measured, if any."""

    def find_limit(self, cases: Sequence[Case]) -> MeasuredLimit | None:
        """Measure, keep and return a length limit that the candidate applies unseen. None if none shows."""
        if self.bench:
            self.limit = measure_limit(self.bench, cases, most=(self.bench.left - self.reserve) * 3 // 4)
        return self.limit

    def test(self, trait: Trait, failures: Sequence[Case]) -> Ablation:
        """Take a trait out of some of these failures, ask both versions again, and return how they fared.

        It tries 8 failures, and up to 24 if those look promising. None is tried if the trait cannot be taken out of a
        text, as a class cannot, or if there is no bench.
        """
        change = self._change(trait)
        if trait.kind == "word-added":  # without what a negation adds, no label would flip
            failures = [case for case in failures if case.trial.task.same_answer(case.old[0], case.old[-1])]
        if trait == HIDDEN_TRUNCATION and self.limit:
            failures = [case for case in failures if case.shown in self.limit.measured]
        if not (change and self.bench):
            return Ablation()
        first = self._run(self.bench, trait, change, failures[:_FIRST])
        promising = 2 * first.confirming > first.tried or first.tried < _FEWEST
        return self._run(self.bench, trait, change, failures[:_MOST]) if promising else first

    def _change(self, trait: Trait) -> Callable[[Texts], Texts] | None:
        """Return the function that takes a trait out of an input, or None if there is none."""
        if trait.kind in NORMAL_FORMS:
            return lambda texts: normalised(texts, trait.kind)
        if trait.kind == "characters":
            return CHARACTER_KINDS[trait.value].taken_out
        if trait == HIDDEN_TRUNCATION:
            return self.limit.truncated if self.limit else None
        if trait.kind == "truncation" and self.tokenizers.new:
            return self.tokenizers.new.truncated
        return partial(_without_word, trait.value) if trait.kind in ("word", "word-added") else None

    def _run(self, bench: Bench, trait: Trait, change: Callable[[Texts], Texts], cases: Sequence[Case]) -> Ablation:
        """Ask both versions about the changed cases, as far as the budget allows, and count the outcomes."""
        changed = []
        for case in cases:
            inputs = [change(texts) for texts in case.trial.inputs]
            if not any("" in texts for texts in inputs):
                changed.append((case, inputs))
        # A random model must first fail again, or asking anew would pass for a cure.
        wanted = [texts for case, inputs in changed for texts in (*case.trial.inputs, *inputs)]
        bench.ask(bench.new, wanted, most=(bench.left - self.reserve) / 2)
        bench.ask(bench.old, [texts for texts in wanted if texts in bench.new.known], most=bench.left - self.reserve)
        removes_text = trait.kind.startswith(("word", "characters"))
        retried = []
        for case, inputs in changed:
            before, after = _retry(bench, case, case.trial.inputs), _retry(bench, case, inputs)
            # Where the baseline needs the word too, its absence shows nothing.
            if before and before.broke and after and (after.baseline_passes or not removes_text):
                retried.append(after)
        both_pass = sum(case.baseline_passes and case.candidate_passes for case in retried)
        both_fail = sum(not (case.baseline_passes or case.candidate_passes) for case in retried)
        return Ablation(len(retried), 0 if trait.kind == "truncation" else both_pass, both_fail)


def _retry(bench: Bench, case: Case, inputs: Sequence[Texts]) -> Case | None:
    """Return the case with both versions' answers to `inputs` in place of its own. None unless all are sure."""
    old, new = bench.old.recall(inputs), bench.new.recall(inputs)
    return replace(case, old=old, new=new) if old and new else None


def _without_word(word: str, texts: Texts) -> Texts:
    marked = (WORD.sub(lambda match: "\0" if match[0].casefold() == word else match[0], text) for text in texts)
    return tuple(regex.sub(r"(?<!\S)\0 ?|\0", "", text).strip() for text in marked)
