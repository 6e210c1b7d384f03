"""Running a model over a corpus, or over a prefix of each relation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean

from alteron.corpus.expectations import SCORE_PLACES, Answer, holds
from alteron.corpus.records import Pair, RelationInfo
from alteron.corpus.store import Corpus
from alteron.models.backend import Prediction
from alteron.models.model import Model
from alteron.snapshot.agreement import count_changes
from alteron.snapshot.records import PairResult, Request, Results, SourceResult, first_sources
from alteron.sources.source import Source, Texts

SOURCES = "accuracy"  # the sources' self-disagreement goes under the guard that they serve

_RERUN = 100  # sources a relation


class Recorder:
    """Gathers a model's answers. A sample can be grown step by step, and no input is predicted twice."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.corpus = corpus
        self.model = model
        self.results = Results([], {})
        self._pairs = cache(corpus.pairs)
        self._predictions: dict[Texts, Prediction] = {}

    def record(self, request: Request) -> Results:
        """Add what is asked for, and every must-pass example. Return all the results so far."""
        held = count_sources(self.results.pairs)
        sizes = held | {mr_id: max(size, held.get(mr_id, 0)) for mr_id, size in request.sizes.items()}
        pairs = {mr_id: first_sources(self._pairs(mr_id), size) for mr_id, size in sizes.items()}
        ids = {row.input_id for row in self.results.sources} | {p.input_id for rows in pairs.values() for p in rows}
        sources = [s for at, s in enumerate(self.corpus.sources) if at in request.sources or s.input_id in ids]

        inputs = [source.texts for source in (*sources, *self.corpus.must_pass)]
        inputs += [pair.followup for rows in pairs.values() for pair in rows]
        self._predictions |= self.model.predict([texts for texts in inputs if texts not in self._predictions])

        relations = self.corpus.manifest.relations
        self.results = Results(
            [self._source_result(source) for source in sources],
            {mr_id: [self._pair_result(pair, relations[mr_id]) for pair in rows] for mr_id, rows in pairs.items()},
            [self._source_result(source) for source in self.corpus.must_pass],
        )
        return self.results

    def record_all(self) -> Results:
        sizes = {mr_id: info.n_sources for mr_id, info in self.corpus.manifest.relations.items()}
        return self.record(Request(sizes, frozenset(range(len(self.corpus.sources)))))

    def rerun(self, most: int) -> Results:
        """Predict the first few sources of each relation afresh."""
        sizes = {mr_id: min(size, most) for mr_id, size in count_sources(self.results.pairs).items()}
        return Recorder(self.corpus, self.model.afresh()).record(Request(sizes))

    def turns_out_random(self) -> bool:
        """Look harder than the probe did, and mark the model if reruns differ among themselves."""
        first = self.rerun(_RERUN)
        if any(count_changes(self.rerun(_RERUN), first) for _ in range(2)):
            self.model.forget()
            self.model = replace(self.model.afresh(), stability="random")
        return self.model.stability == "random"

    def self_disagreement(self) -> dict[str, float]:
        """Run some inputs again: the share of labels that change, and of each relation's pair outcomes."""
        again = self.rerun(_RERUN)
        first = {row.input_id: row.prediction for row in self.results.sources}
        changed = {SOURCES: [row.prediction != first[row.input_id] for row in again.sources]}
        for mr_id, rows in again.pairs.items():
            changed[mr_id] = [a.mr_pass != b.mr_pass for a, b in zip(self.results.pairs[mr_id], rows, strict=False)]
        return {name: round(fmean(flags), SCORE_PLACES) for name, flags in changed.items() if flags}

    def _source_result(self, source: Source) -> SourceResult:
        answer = self._predictions[source.texts]
        return SourceResult(source.input_id, source.dataset, source.label, answer.label, answer.score, answer.truncated)

    def _pair_result(self, pair: Pair, info: RelationInfo) -> PairResult:
        source, followup = self._predictions[pair.source], self._predictions[pair.followup]
        passed = holds(info.expectation, Answer(source.label, source.score), Answer(followup.label, followup.score))
        # A model that answers differently has told the inputs apart, whatever its tokenizer claims.
        same_tokens = source.tokens is not None and source.tokens == followup.tokens and source.agrees_with(followup)
        return PairResult(
            mr_id=pair.mr_id,
            input_id=pair.input_id,
            variant=pair.variant,
            source_label=pair.source_label,
            source_prediction=source.label,
            source_score=source.score,
            followup_prediction=followup.label,
            followup_score=followup.score,
            mr_pass=passed,
            fairness_flag=info.severity == "fairness-alert" and not passed,
            same_tokens=same_tokens,
            truncated=followup.truncated,
        )


def count_sources(pairs: Mapping[str, Sequence[PairResult]]) -> dict[str, int]:
    return {mr_id: len({row.input_id for row in rows}) for mr_id, rows in pairs.items()}
