"""What there is to explain: every source and pair that both versions answered, and how each fared."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from alteron.config.policy import Policy
from alteron.corpus.expectations import Answer, Expectation, holds
from alteron.corpus.relation import Edit, apply_edits, read_edits
from alteron.corpus.store import Corpus
from alteron.snapshot.records import PairResult, Results, SourceResult, first_sources
from alteron.sources.source import Source, Texts

Answers = tuple[Answer, ...]
"""One version's, on a trial's inputs."""

_MOST_SOURCES = 20_000
_MOST_PAIRED = 3000  # sources a relation; a prefix of the corpus is a random sample


@dataclass(frozen=True)
class Trial:
    """A source that must get its label or, with an expectation, a pair that must also meet that."""

    label: str
    source: Texts
    edits: tuple[Edit, ...] = ()
    expectation: Expectation | None = None
    tolerance: float | None = None

    @cached_property
    def inputs(self) -> tuple[Texts, ...]:
        return (self.source, apply_edits(self.source, self.edits).texts) if self.expectation else (self.source,)

    def passed(self, own: Answers, other: Answers) -> bool:
        if own[0].label != self.label or self.expectation is None:
            return own[0].label == self.label
        # As in the verdict, a confidence counts only where both versions give one.
        source = own[0] if other[0].score is not None else Answer(own[0].label, None)
        return holds(self.expectation, source, own[-1], self.tolerance)


@dataclass(frozen=True)
class Case:
    mr_id: str
    """Empty for an unedited source."""
    variant: str
    origin: Source
    trial: Trial
    old: Answers
    new: Answers

    @cached_property
    def held(self) -> bool:
        """Whether the baseline passes it, so that it could break."""
        return self.trial.passed(self.old, self.new)

    @cached_property
    def broke(self) -> bool:
        return self.held and not self.trial.passed(self.new, self.old)

    @property
    def fixed(self) -> bool:
        return not self.held and self.trial.passed(self.new, self.old)

    @property
    def shown(self) -> Texts:
        """The input whose answer decides it."""
        return self.trial.inputs[-1]


def gather(
    corpus: Corpus, old: Results, new: Results, policy: Policy, mr_ids: Collection[str], with_sources: bool
) -> list[Case]:
    """In an order that owes nothing to the answers, so that the first of anything are a random sample of it."""
    cases = list(_sources(corpus, old, new)) if with_sources else []
    for mr_id in mr_ids:
        cases += _pairs(corpus, old, new, mr_id, policy.for_relation(mr_id).tolerance)
    return sorted(
        cases, key=lambda case: blake2b(repr((case.mr_id, case.origin.input_id, case.variant)).encode()).digest()
    )


def is_sampled(old: Results, new: Results) -> bool:
    """Whether the snapshots hold more than `gather` takes."""
    paired = (len({row.input_id for row in rows[: len(old.pairs.get(mr_id, ()))]}) for mr_id, rows in new.pairs.items())
    return min(len(old.sources), len(new.sources)) > _MOST_SOURCES or max(paired, default=0) > _MOST_PAIRED


def _sources(corpus: Corpus, old: Results, new: Results) -> Iterator[Case]:
    def by_id(results: Results) -> dict[str, SourceResult]:
        return {row.input_id: row for row in (*results.sources, *results.must_pass)}

    before, after = by_id(old), by_id(new)
    sources = {source.input_id: source for source in (*corpus.must_pass, *corpus.sources)}
    for key in [key for key in sources if key in before and key in after][:_MOST_SOURCES]:
        was, now = ((Answer(row.prediction, row.score),) for row in (before[key], after[key]))
        yield Case("", "", sources[key], Trial(sources[key].label, sources[key].texts), was, now)


def _pairs(corpus: Corpus, old: Results, new: Results, mr_id: str, tolerance: float | None) -> Iterator[Case]:
    """Those of the matched subset."""
    sources = {source.input_id: source for source in corpus.sources}
    pairs = first_sources(corpus.pairs(mr_id), _MOST_PAIRED)
    for pair, before, after in zip(pairs, old.pairs.get(mr_id, ()), new.pairs.get(mr_id, ()), strict=False):
        matched = before.source_prediction == after.source_prediction == pair.source_label
        if matched and not (before.same_tokens and after.same_tokens):
            edits = tuple(read_edits(pair.edits))
            trial = Trial(pair.source_label, pair.source, edits, pair.expected_output_relation, tolerance)
            yield Case(mr_id, pair.variant, sources[pair.input_id], trial, _answers(before), _answers(after))


def _answers(row: PairResult) -> Answers:
    return Answer(row.source_prediction, row.source_score), Answer(row.followup_prediction, row.followup_score)
