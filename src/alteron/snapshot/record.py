"""Running a model over a corpus, or over a prefix of each relation."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice

from alteron.corpus.expectations import Answer, holds
from alteron.corpus.records import Pair, RelationInfo
from alteron.corpus.store import Corpus
from alteron.models.backend import Prediction
from alteron.models.model import Model
from alteron.snapshot.records import PairResult, Results, SourceResult
from alteron.sources.source import Source, Texts

_SAME_SCORE = 1e-3  # above the noise of batching and rounding


class Recorder:
    """Gathers a model's answers. A sample can be grown step by step, and no input is predicted twice."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._corpus = corpus
        self._model = model
        self._predictions: dict[Texts, Prediction] = {}

    def record(self, sizes: Mapping[str, int], sources: Sequence[Source] = ()) -> Results:
        """The results on the first `sizes[mr_id]` sources of each relation, and on `sources` besides."""
        pairs = {mr_id: first_sources(self._corpus.pairs(mr_id), size) for mr_id, size in sizes.items()}
        ids = {source.input_id for source in sources} | {pair.input_id for rows in pairs.values() for pair in rows}
        wanted = [source for source in self._corpus.sources if source.input_id in ids]
        inputs = [source.texts for source in wanted] + [pair.followup for rows in pairs.values() for pair in rows]
        self._predictions |= self._model.predict([texts for texts in inputs if texts not in self._predictions])
        relations = self._corpus.manifest.relations
        return Results(
            [self._source_result(source) for source in wanted],
            {mr_id: [self._pair_result(pair, relations[mr_id]) for pair in rows] for mr_id, rows in pairs.items()},
        )

    def record_all(self) -> Results:
        sizes = {mr_id: info.n_sources for mr_id, info in self._corpus.manifest.relations.items()}
        return self.record(sizes, self._corpus.sources)

    def _source_result(self, source: Source) -> SourceResult:
        answer = self._predictions[source.texts]
        return SourceResult(source.input_id, source.dataset, source.label, answer.label, answer.score, answer.truncated)

    def _pair_result(self, pair: Pair, info: RelationInfo) -> PairResult:
        source, followup = self._predictions[pair.source], self._predictions[pair.followup]
        passed = holds(info.expectation, Answer(source.label, source.score), Answer(followup.label, followup.score))
        # A model that answers differently has told the inputs apart, whatever its tokenizer claims.
        same_answer = source.label == followup.label and abs(source.score - followup.score) < _SAME_SCORE
        same_tokens = source.tokens is not None and source.tokens == followup.tokens and same_answer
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


def first_sources(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """Every variant of the first `count` sources."""
    return [pair for _, variants in islice(groupby(pairs, lambda pair: pair.input_id), count) for pair in variants]
