"""What there is to explain: every source and pair that both versions answered, and how each fared."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import groupby, islice

from alteron.compare.findings import Finding
from alteron.compare.matching import is_applicable
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.relations.interface import read_edits
from alteron.search.trial import Answers, Trial
from alteron.snapshot.results import PairResult, Results
from alteron.sources.source import Source
from alteron.task.inputs import Texts
from alteron.task.metrics import CLASS_RECALL, MUST_PASS, NEW_CLASS
from alteron.task.output import Output

_MOST_SOURCES = 20_000
_MOST_PAIRED = 3000  # matched sources a relation; a prefix of the corpus is a random sample


@dataclass(frozen=True)
class Case:
    """One unedited source or one pair, with both versions' answers to it."""

    mr_id: str
    """Empty for an unedited source."""
    variant: str
    origin: Source
    trial: Trial
    old: Answers
    new: Answers

    @cached_property
    def baseline_passes(self) -> bool:
        """Whether the baseline passes it, so that it could break."""
        return self.trial.passed(self.old, self.new)

    @cached_property
    def candidate_passes(self) -> bool:
        """Whether the candidate passes it."""
        return self.trial.passed(self.new, self.old)

    @cached_property
    def broke(self) -> bool:
        """Whether the baseline passes it and the candidate fails it."""
        return self.baseline_passes and not self.candidate_passes

    @property
    def fixed(self) -> bool:
        """Whether the baseline fails it and the candidate passes it."""
        return not self.baseline_passes and self.candidate_passes

    @property
    def classes(self) -> set[str]:
        """The classes that its label names."""
        return self.trial.task.classes_in(self.trial.label)

    @property
    def shown(self) -> Texts:
        """The input whose answer decides it: a pair's follow-up, or the source itself."""
        return self.trial.inputs[-1]


def gather_cases(
    corpus: Corpus, old: Results, new: Results, policy: Policy, judged: Sequence[Finding], mr_ids: Collection[str]
) -> list[Case]:
    """Return a case for each source, and each matched pair of these relations, that the `judged` findings counted.

    A snapshot may hold more, and a very large run is capped. The order is by hash and owes nothing to the answers, so
    the first of anything are a random sample of it.
    """
    cases = list(_counted_sources(corpus, old, new, judged))
    for mr_id in mr_ids:
        size = min(_MOST_PAIRED, max((row.n for row in judged if row.measure == mr_id), default=0))
        cases += _counted_pairs(_matched_pairs(corpus, old, new, mr_id, policy.for_relation(mr_id).tolerance), size)
    return sorted(
        cases, key=lambda case: blake2b(repr((case.mr_id, case.origin.input_id, case.variant)).encode()).digest()
    )


def is_sampled(cases: Sequence[Case], judged: Sequence[Finding]) -> bool:
    """Tell whether the findings counted more sources or pairs than `gather` takes, so that `cases` is a sample."""
    relations = {case.mr_id for case in cases}
    too_many_pairs = any(row.n > _MOST_PAIRED for row in judged if row.measure in relations)
    return too_many_pairs or sum(not case.mr_id for case in cases) >= _MOST_SOURCES


def _counted_sources(corpus: Corpus, old: Results, new: Results, judged: Sequence[Finding]) -> Iterator[Case]:
    """Yield the must-pass examples and the sources that the guards counted, which are the first of each class.

    Where no guard ran, yield all the labelled sources that both versions answered.
    """
    before = {row.input_id: row for row in (*old.sources, *old.must_pass)}
    after = {row.input_id: row for row in (*new.sources, *new.must_pass)}
    sizes = {row.subset: row.n for row in judged if row.measure in (CLASS_RECALL, NEW_CLASS)}
    counted, seen = [], Counter[str]()
    for source in corpus.sources:
        if source.label and (
            not sizes or not corpus.task.gives_one_class or seen[source.label] < sizes.get(source.label, 0)
        ):
            seen[source.label] += 1
            counted.append(source)
    must_pass = corpus.must_pass if any(row.measure == MUST_PASS for row in judged) else ()
    sources = {source.input_id: source for source in (*must_pass, *counted)}
    for key in [key for key in sources if key in before and key in after][:_MOST_SOURCES]:
        source = sources[key]
        trial = Trial(corpus.task, source.label or "", source.texts)
        yield Case("", "", source, trial, (before[key].output,), (after[key].output,))


def _counted_pairs(matched: Iterable[Case], size: int) -> Iterator[Case]:
    """Yield the pairs of the first `size` sources.

    As in the report, a variant's change does not count if its source fails under both versions, so it is left out.
    """
    for _, each in islice(groupby(matched, lambda case: case.origin.input_id), size):
        variants = list(each)
        if all(case.baseline_passes for case in variants) or all(case.candidate_passes for case in variants):
            yield from variants
        else:
            yield from (case for case in variants if not (case.broke or case.fixed))


def _matched_pairs(corpus: Corpus, old: Results, new: Results, mr_id: str, tolerance: float | None) -> Iterator[Case]:
    """Yield a relation's applicable pairs whose source is matched, in corpus order."""
    rows = zip(corpus.iter_pairs(mr_id), old.pairs.get(mr_id, ()), new.pairs.get(mr_id, ()), strict=False)
    for pair, before, after in rows:
        matched = corpus.task.is_matched(pair.source_label, before.source_output, after.source_output)
        if matched and is_applicable(before, after):
            edits = tuple(read_edits(pair.edits))
            label = pair.source_label or before.source_prediction  # without one, the answer on which both agree
            trial = Trial(corpus.task, label, pair.source, edits, pair.expected_output_relation, tolerance)
            origin = corpus.sources[corpus.positions[pair.input_id]]
            yield Case(mr_id, pair.variant, origin, trial, _answers(before, trial), _answers(after, trial))


def _answers(row: PairResult, trial: Trial) -> Answers:
    """Return a pair's answers as the model gave them. A snapshot has the second as it bears on the source."""
    return row.source_output, Output(trial.task.in_followup(row.followup_prediction, trial.edits), row.followup_score)
