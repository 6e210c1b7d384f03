"""Running a model over a corpus, or over a prefix of each relation."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import fmean

from alteron.corpus.records import Pair, RelationInfo
from alteron.corpus.store import Corpus
from alteron.models.backends.tokens import digest
from alteron.models.model import Model
from alteron.relations.expectations import PassRule
from alteron.relations.interface import read_edits
from alteron.snapshot.agreement import count_changes, side_by_side
from alteron.snapshot.results import PairResult, Results, SampleRequest, Serving, SourceResult, between_sources
from alteron.sources.source import Source
from alteron.task.inputs import Texts
from alteron.task.metrics import ACCURACY
from alteron.task.output import SCORE_PLACES, Output

_RERUN = 100  # sources a relation
_JITTER = 0.02  # of a score: half precision on a GPU stays well below it
_IN_BATCHES, _BATCH = 512, 32  # sources on which the effect of a batch is measured, and how many make one
_AT_A_TIME = 100_000  # pairs whose texts are in memory: enough to fill batches of like length


class Recorder:
    """One model's answers on a corpus, gathered on request. The sample can grow, and no input is predicted twice."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.corpus = corpus
        self.model = model
        self.results = Results([], {})
        self._sizes: dict[str, int] = {}
        self._sources: dict[int, SourceResult] = {}
        self._predictions: dict[bytes, Output] = {}  # by digest, since the texts together can outgrow memory
        self._distinct: dict[Output, Output] = {}

    def record(self, request: SampleRequest) -> Results:
        """Run the model on what is requested and not yet recorded, and on the must-pass examples. Return all so far."""
        corpus, recorded, relations = self.corpus, self._sizes, self.corpus.manifest.relations
        sizes = dict(recorded)
        for mr_id, size in request.sizes.items():
            sizes[mr_id] = max(min(size, relations[mr_id].n_sources), recorded.get(mr_id, 0))
        new_pairs = (
            (mr_id, pair)
            for mr_id, size in sizes.items()
            if size > recorded.get(mr_id, 0)
            for pair in between_sources(corpus.iter_pairs(mr_id), recorded.get(mr_id, 0), size)
        )
        rows = {mr_id: list(self.results.pairs.get(mr_id, ())) for mr_id in sizes}
        rules = {mr_id: PassRule(corpus.task, relations[mr_id].expectation) for mr_id in sizes}
        further: Collection[int] = request.sources
        while True:
            chunk = list(islice(new_pairs, _AT_A_TIME))
            answers = self._answer([pair for _, pair in chunk], further)
            for mr_id, pair in chunk:
                rows[mr_id].append(_pair_result(pair, rules[mr_id], relations[mr_id], answers))
            if len(chunk) < _AT_A_TIME:
                break
            further = ()

        must_pass = [_source_result(source, answers) for source in corpus.must_pass]
        sources = [self._sources[at] for at in sorted(self._sources)]
        self._sizes, self.results = sizes, Results(sources, rows, must_pass, labels=self.model.listed_labels())
        return self.results

    def _answer(self, pairs: Sequence[Pair], further: Collection[int]) -> dict[Texts, Output]:
        """Return the answers that these pairs need. Record their sources, and those at the `further` positions."""
        corpus = self.corpus
        wanted = {*further, *(corpus.positions[pair.input_id] for pair in pairs)}
        sources = {at: corpus.sources[at] for at in sorted(wanted.difference(self._sources))}
        inputs = [source.texts for source in (*sources.values(), *corpus.must_pass)]
        answers = self._predict([*inputs, *(pair.followup for pair in pairs), *(pair.source for pair in pairs)])
        self._sources |= {at: _source_result(source, answers) for at, source in sources.items()}
        return answers

    def _predict(self, inputs: Iterable[Texts]) -> dict[Texts, Output]:
        """Return the answer to each input, asking the model only about those that it has not seen."""
        known, keys = self._predictions, {texts: digest(texts) for texts in dict.fromkeys(inputs)}
        for texts, answer in self.model.predict([texts for texts, key in keys.items() if key not in known]).items():
            # Without tokens, millions of inputs share a few thousand answers.
            known[keys[texts]] = self._distinct.setdefault(answer, answer) if answer.tokens is None else answer
        return {texts: known[key] for texts, key in keys.items()}

    def record_all(self) -> Results:
        """Run the model on every source and pair of the corpus, and return the results."""
        sizes = {mr_id: info.n_sources for mr_id, info in self.corpus.manifest.relations.items()}
        return self.record(SampleRequest(sizes, frozenset(range(len(self.corpus.sources)))))

    def rerun(self, most: int) -> Results:
        """Return fresh, uncached results for at most the first `most` recorded sources of each relation.

        What this recorder holds is left as it is.
        """
        sizes = {mr_id: min(size, most) for mr_id, size in self._sizes.items()}
        return Recorder(self.corpus, self.model.afresh()).record(SampleRequest(sizes))

    def turns_out_random(self) -> bool:
        """Tell whether the model answers at random, after running a sample three times afresh.

        This looks harder than the probe did. If the runs differ, the model is marked random and its cached answers are
        forgotten.
        """
        first = self.rerun(_RERUN)
        if any(count_changes(self.rerun(_RERUN), first) for _ in range(2)):
            self.model.forget()
            self.model = replace(self.model.afresh(), stability="random")
        return self.model.stability == "random"

    @cached_property
    def _again(self) -> Results:
        return self.rerun(_RERUN)

    def serving(self) -> Serving:
        """Measure how much a random model's answers change when asked again, or another's when asked in batches."""
        if self.model.stability == "random":
            both = list(side_by_side(self._again, self.results))
            return Serving(True, len(both), sum(not first.agrees_with(second, _JITTER) for first, second in both))
        is_run_singly = self.model.stability == "batch-dependent" and self.model.batch_size == 1
        return Serving(in_batches=self._right_in_batches() if is_run_singly else {})

    def _right_in_batches(self) -> dict[str, bool]:
        """Return whether each of some sources that the model gets right alone stays right in a batch, as served.

        The batches are in the corpus's order, so each mixes lengths and classes.
        """
        task, model = self.corpus.task, replace(self.model.afresh(), batch_size=self.model.spec.options.batch_size)
        right = [
            (self.corpus.sources[at], row.output)
            for at, row in self._sources.items()
            if task.is_matched(row.source_label, row.output, row.output)
        ]
        outcomes: dict[str, bool] = {}
        for start in range(0, min(len(right), _IN_BATCHES), _BATCH):
            batch = right[start : start + _BATCH]
            answers = model.predict([source.texts for source, _ in batch])
            outcomes |= {each.input_id: task.same_answer(alone, answers[each.texts]) for each, alone in batch}
        return outcomes

    def self_disagreement(self) -> dict[str, float]:
        """Run a sample again, and return the share of outcomes that change, by measure.

        Under accuracy it is the share of sources with another answer, and under a relation's id that of its pairs which
        turn from pass to fail or back.
        """
        again = self._again
        task, first = self.corpus.task, {row.input_id: row for row in self.results.sources}
        changed = {ACCURACY: [not task.same_answer(row.output, first[row.input_id].output) for row in again.sources]}
        for mr_id, rows in again.pairs.items():
            changed[mr_id] = [a.mr_pass != b.mr_pass for a, b in zip(self.results.pairs[mr_id], rows, strict=False)]
        return {name: round(fmean(flags), SCORE_PLACES) for name, flags in changed.items() if flags}


def _source_result(source: Source, answers: Mapping[Texts, Output]) -> SourceResult:
    answer = answers[source.texts]
    return SourceResult(source.input_id, source.dataset, source.label, answer.label, answer.score, answer.truncated)


def _pair_result(pair: Pair, rule: PassRule, info: RelationInfo, answers: Mapping[Texts, Output]) -> PairResult:
    source, followup = answers[pair.source], answers[pair.followup]
    if rule.task.shape == "spans":  # which alone is worth reading the edits for
        followup = rule.task.in_source(followup, read_edits(pair.edits))
    passed = rule.holds(source, followup)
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
