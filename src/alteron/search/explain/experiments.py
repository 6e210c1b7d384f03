"""Testing a suspected cause: take it out of some failures, and see whether the versions still disagree.

Any change can cure a failure that lies near the boundary, so two kinds of cause get a control too. A word must do harm
when it is added to other texts. An accent or an odd character must do more harm than a plain wrong letter in its place.
"""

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
from alteron.search.probes import word_probe
from alteron.search.trial import Trial
from alteron.task.inputs import Texts

HIDDEN_TRUNCATION = Trait("truncation", "measured")
"""Truncation that no tokenizer states."""

_FIRST, _MOST = 8, 24  # failures tried; the rest only if the first are promising
_FEWEST = 3
_OF_LETTERS = ("accents", "unicode")
_CARRIERS = 12  # texts to which a word is added
_CONFIRMS, _REFUTES = 0.8, 0.4  # shares of those tried


@dataclass(frozen=True)
class Ablation:
    """The result of taking a trait out of some failures: how many were tried, and how often the versions then agree."""

    tried: int = 0
    both_pass: int = 0
    both_fail: int = 0
    """These count too: the baseline does to the changed text what the candidate does to any."""
    control: Experiment | None = None
    """For a word, to how many texts it was added, and how many of them only the candidate then failed. For a way of
    writing a letter, in how many failures a wrong letter took its place, and how many still broke."""
    is_word: bool = False

    @property
    def control_breaks(self) -> bool:
        """Whether the candidate alone failed on at least 40% of the control's texts."""
        return self.control is not None and self.control.confirming >= _REFUTES * self.control.tried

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
        """Whether 80% of at least three failures confirm the cause, and so does a word's control."""
        removal_cures = self.tried >= _FEWEST and self.confirming >= _CONFIRMS * self.tried
        return removal_cures and (self.control_breaks or not self.is_word)

    @property
    def refutes(self) -> bool:
        """Whether under 40% of at least three failures confirm the cause, or a word does no harm in other texts."""
        if self.is_word and self.control and not self.control_breaks:
            return True
        return self.tried >= _FEWEST and self.confirming < _REFUTES * self.tried


@dataclass
class CauseTester:
    """The means to test suspected causes: both models, their tokenizers, and the calls that it may not spend."""

    bench: Bench | None
    """None if a version cannot be asked about new inputs. Nothing is then tested."""
    tokenizers: TokenizerPair
    reserve: int
    """Calls that are kept for shrinking."""
    sources: Sequence[Case]
    """Cases whose sources both versions get right, to add words to."""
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
        ablation = self._run(self.bench, trait, change, failures[:_MOST]) if promising else first
        if trait.kind in ("word", "word-added") and not ablation.refutes:
            return replace(ablation, is_word=True, control=self._add_word(self.bench, trait.value, failures))
        if trait.kind in _OF_LETTERS and ablation.confirms:
            misspelt = self._retried(self.bench, partial(_with_wrong_letters, trait.kind), failures[:_MOST])
            return replace(ablation, control=_breaking(misspelt))
        return ablation

    def _add_word(self, bench: Bench, word: str, failures: Sequence[Case]) -> Experiment | None:
        """Add a word to sources of the failures' classes, and count those on which only the candidate then fails.

        They are the sources of which it is surest, since a boundary that has merely moved does not reach those.
        """
        labels, probe = {case.trial.label for case in failures}, word_probe(word)
        carriers = {
            case.trial.source: case
            for case in self.sources
            if case.trial.label in labels or not bench.task.gives_one_class
        }
        surest = sorted(carriers.values(), key=lambda case: -(case.new[0].score or 0))[:_CARRIERS]
        trials = [Trial(bench.task, case.trial.label, probe.followup(case.trial.source) or ()) for case in surest]
        self._ask_both(bench, [trial.source for trial in trials])
        retried = (
            _retry(bench, replace(case, trial=trial), trial.inputs) for case, trial in zip(surest, trials, strict=True)
        )
        return _breaking(list(filter(None, retried)))

    def _ask_both(self, bench: Bench, inputs: Sequence[Texts]) -> None:
        bench.ask(bench.new, inputs, most=(bench.left - self.reserve) / 2)
        bench.ask(bench.old, [texts for texts in inputs if texts in bench.new.known], most=bench.left - self.reserve)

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
        retried = self._retried(bench, change, cases)
        if trait.kind.startswith(("word", "characters")):  # where the baseline needs it too, its absence shows nothing
            retried = [case for case in retried if case.baseline_passes]
        both_pass = sum(case.baseline_passes and case.candidate_passes for case in retried)
        both_fail = sum(not (case.baseline_passes or case.candidate_passes) for case in retried)
        return Ablation(len(retried), 0 if trait.kind == "truncation" else both_pass, both_fail)

    def _retried(self, bench: Bench, change: Callable[[Texts], Texts], cases: Sequence[Case]) -> list[Case]:
        """Return the failures with both versions' answers to their changed inputs, as far as the budget allows."""
        changed = []
        for case in cases:
            inputs = [change(texts) for texts in case.trial.inputs]
            if not any("" in texts for texts in inputs):
                changed.append((case, inputs))
        # A random model must first fail again, or asking anew would pass for a cure.
        self._ask_both(bench, [texts for case, inputs in changed for texts in (*case.trial.inputs, *inputs)])
        both = ((_retry(bench, case, case.trial.inputs), _retry(bench, case, inputs)) for case, inputs in changed)
        return [after for before, after in both if before and before.broke and after]


def _breaking(cases: Sequence[Case]) -> Experiment | None:
    """Return how many of the cases the baseline passes, and how many of those broke. None if they are too few."""
    passed = [case for case in cases if case.baseline_passes]
    return Experiment(len(passed), sum(case.broke for case in passed)) if len(passed) >= _FEWEST else None


def _with_wrong_letters(form: str, texts: Texts) -> Texts:
    """Return an input with a plain q in place of each character that a normal form would change."""
    apply = NORMAL_FORMS[form].apply
    return tuple(
        regex.sub(r"\X", lambda found: found[0] if apply(found[0]) == found[0] else "q", text) for text in texts
    )


def _retry(bench: Bench, case: Case, inputs: Sequence[Texts]) -> Case | None:
    """Return the case with both versions' answers to `inputs` in place of its own. None unless all are sure."""
    old, new = bench.old.recall(inputs), bench.new.recall(inputs)
    return replace(case, old=old, new=new) if old and new else None


def _without_word(word: str, texts: Texts) -> Texts:
    marked = (WORD.sub(lambda match: "\0" if match[0].casefold() == word else match[0], text) for text in texts)
    return tuple(regex.sub(r"(?<!\S)\0 ?|\0", "", text).strip() for text in marked)
