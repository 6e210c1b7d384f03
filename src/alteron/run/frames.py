"""The folder that `check` wrote, as DataFrames."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from alteron.compare.findings import RelationFinding
from alteron.compare.matching import Outcomes, outcomes
from alteron.compare.statistics import Mask
from alteron.compare.terms import Terms
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus, read_corpus
from alteron.report.files import FAIRNESS, GUARDS, REGRESSION_REPORT, SLICES
from alteron.report.summary import Summary
from alteron.run.check import BASELINE_SNAPSHOT, CANDIDATE_SNAPSHOT
from alteron.run.policy import terms_for
from alteron.run.result import Result
from alteron.snapshot.records import Results
from alteron.snapshot.store import read_snapshot
from alteron.storage.tables import cell_text

_TEXT = ("mr_id", "measure", "subset", "intended_reason")  # a class may be called "NA" or "007"
_OF_PAIR = ("mr_id", "input_id", "variant", "source_label", "source_text", "followup_text")
_OF_NLI_PAIR = ("source_text_pair", "followup_text_pair")
_ANSWERS = ("source_prediction", "source_score", "followup_prediction", "followup_score")


def read_result(folder: Path, summary: Summary, policy: Policy) -> Result:
    corpus = read_corpus(folder / "corpus")
    terms = terms_for(summary.candidate_version, corpus, policy)
    old, new = (read_snapshot(folder / role, corpus).results for role in (BASELINE_SNAPSHOT, CANDIDATE_SNAPSHOT))
    failures = [row for finding in summary.relations for row in _failures(finding, corpus, old, new, terms)]
    answers = [f"{name}_{age}" for age in ("old", "new") for name in _ANSWERS]
    pairs = pd.DataFrame(failures, columns=[*_OF_PAIR, *_OF_NLI_PAIR, *answers])
    return Result(
        relations=_read_report(folder / REGRESSION_REPORT),
        guards=_read_report(folder / GUARDS),
        slices=_read_report(folder / SLICES),
        fairness=_read_report(folder / FAIRNESS),
        failures=pairs if corpus.manifest.task == "nli" else pairs.drop(columns=list(_OF_NLI_PAIR)),
        _summary=summary,
    )


def _read_report(path: Path) -> pd.DataFrame:
    blanks = {name: [""] for name in pd.read_csv(path, nrows=0).columns if name not in _TEXT}
    return pd.read_csv(path, converters=dict.fromkeys(_TEXT, cell_text), keep_default_na=False, na_values=blanks)


def _newly_failing(judged: Outcomes) -> Mask:
    return judged.matched & judged.passes_old & ~judged.passes_new


def _failures(
    finding: RelationFinding, corpus: Corpus, old: Results, new: Results, terms: Terms
) -> Iterator[list[object]]:
    """The failing variants of the very sources that the finding counts as newly failing."""
    if not finding.newly_failing:
        return
    mr_id = finding.measure
    sample = outcomes(mr_id, old.pairs[mr_id], new.pairs[mr_id], terms)[: finding.n_total]
    counted = {terms.sources[at].input_id for at in sample.positions[_newly_failing(sample)].tolist()}
    for pair, before, after in zip(corpus.pairs(mr_id), old.pairs[mr_id], new.pairs[mr_id], strict=False):
        if pair.input_id in counted and _newly_failing(outcomes(mr_id, [before], [after], terms)).any():
            texts = [getattr(pair, name) for name in (*_OF_PAIR, *_OF_NLI_PAIR)]
            yield [*texts, *(getattr(row, name) for row in (before, after) for name in _ANSWERS)]
