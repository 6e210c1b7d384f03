"""What there is to explain: every source and pair that both versions answered, and how each fared."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import count, groupby, islice

from alteron.compare.findings import Finding
from alteron.compare.matching import is_applicable
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.relations.interface import read_edits
from alteron.search.trial import Answers, Trial
from alteron.snapshot.results import PairResult, Results, SourceResult
from alteron.sources.source import Source
from alteron.task.inputs import Texts
from alteron.task.metrics import CLASS_RECALL, MUST_PASS

_MOST_SOURCES = 20_000
_MOST_PAIRED = 3000  # matched sources a relation; a prefix of the corpus is a random sample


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
    corpus: Corpus, old: Results, new: Results, policy: Policy, judged: Sequence[Finding], mr_ids: Collection[str]
) -> list[Case]:
    """The sources, and these relations' pairs, that the findings counted. A snapshot may hold more.

    Their order owes nothing to the answers, so the first of anything are a random sample of it.
    """
    cases = list(_sources(corpus, old, new, judged))
    for mr_id in mr_ids:
        size = min(_MOST_PAIRED, max((row.n for row in judged if row.measure == mr_id), default=0))
        cases += _counted(_pairs(corpus, old, new, mr_id, policy.for_relation(mr_id).tolerance), size)
    return sorted(
        cases, key=lambda case: blake2b(repr((case.mr_id, case.origin.input_id, case.variant)).encode()).digest()
    )


def is_sampled(cases: Sequence[Case], judged: Sequence[Finding]) -> bool:
    """Whether the findings counted more than `gather` takes."""
    relations = {case.mr_id for case in cases}
    too_many_pairs = any(row.n > _MOST_PAIRED for row in judged if row.measure in relations)
    return too_many_pairs or sum(not case.mr_id for case in cases) >= _MOST_SOURCES


def _sources(corpus: Corpus, old: Results, new: Results, judged: Sequence[Finding]) -> Iterator[Case]:
    """The guards count the first sources of each class. Where no guard ran, all that both versions answered."""

    def by_id(results: Results) -> dict[str, SourceResult]:
        return {row.input_id: row for row in (*results.sources, *results.must_pass)}

    before, after = by_id(old), by_id(new)
    sizes = {row.subset: row.n for row in judged if row.measure == CLASS_RECALL}
    places: defaultdict[str, Iterator[int]] = defaultdict(count)
    counted = [
        each
        for each in corpus.sources
        if each.label and (not sizes or next(places[each.label]) < sizes.get(each.label, 0))
    ]
    must_pass = corpus.must_pass if any(row.measure == MUST_PASS for row in judged) else ()
    sources = {source.input_id: source for source in (*must_pass, *counted)}
    for key in [key for key in sources if key in before and key in after][:_MOST_SOURCES]:
        source = sources[key]
        trial = Trial(corpus.task, source.label or "", source.texts)
        yield Case("", "", source, trial, (before[key].output,), (after[key].output,))


def _counted(matched: Iterable[Case], size: int) -> Iterator[Case]:
    """Those of the first `size` sources. As in the report, a variant changes nothing if its source fails both times."""
    for _, each in islice(groupby(matched, lambda case: case.origin.input_id), size):
        variants = list(each)
        moved = all(case.held for case in variants) or all(case.trial.passed(case.new, case.old) for case in variants)
        yield from (case for case in variants if moved or not (case.broke or case.fixed))


def _pairs(corpus: Corpus, old: Results, new: Results, mr_id: str, tolerance: float | None) -> Iterator[Case]:
    """Those of the matched subset."""
    rows = zip(corpus.iter_pairs(mr_id), old.pairs.get(mr_id, ()), new.pairs.get(mr_id, ()), strict=False)
    for pair, before, after in rows:
        matched = corpus.task.is_matched(pair.source_label, before.source_output, after.source_output)
        if matched and is_applicable(before, after):
            edits = tuple(read_edits(pair.edits))
            label = pair.source_label or before.source_prediction  # without one, the answer on which both agree
            trial = Trial(corpus.task, label, pair.source, edits, pair.expected_output_relation, tolerance)
            origin = corpus.sources[corpus.positions[pair.input_id]]
            yield Case(mr_id, pair.variant, origin, trial, _answers(before), _answers(after))


def _answers(row: PairResult) -> Answers:
    return row.source_output, row.followup_output
