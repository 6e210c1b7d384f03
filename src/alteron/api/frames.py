"""The folder that `check` wrote, as DataFrames."""

from pathlib import Path

import pandas as pd

from alteron.api.result import Result
from alteron.compare.changed_pair import Change
from alteron.corpus.store import CorpusManifest
from alteron.report.contents import CHANGES
from alteron.report.files import FAIRNESS, GUARDS, REGRESSION_REPORT, SLICES
from alteron.report.summary import Summary
from alteron.run import layout
from alteron.storage.tables import cell_text, read_table
from alteron.task.tasks import TASKS

_TEXT = ("mr_id", "measure", "subset", "intended_reason")  # a class may be called "NA" or "007"
_OF_PAIR = ("input_id", "variant", "source_label", "source_text", "followup_text")
_OF_NLI_PAIR = ("source_text_pair", "followup_text_pair")
_ANSWERS = ("source_prediction", "source_score", "followup_prediction", "followup_score")


def read_result(folder: Path, summary: Summary) -> Result:
    task = TASKS[CorpusManifest.read(folder / layout.CHECK_CORPUS).task]
    columns = [
        *_OF_PAIR,
        *(_OF_NLI_PAIR if task.takes_pairs else ()),
        *(f"{n}_{age}" for age in ("old", "new") for n in _ANSWERS),
    ]
    broken = (row for row in read_table(folder / CHANGES, Change) if row.is_pair and row.change == "broken")
    failures = [[row.measure, *(getattr(row, name) for name in columns)] for row in broken]
    return Result(
        relations=_read_report(folder / REGRESSION_REPORT),
        guards=_read_report(folder / GUARDS),
        slices=_read_report(folder / SLICES),
        fairness=_read_report(folder / FAIRNESS),
        failures=pd.DataFrame(failures, columns=["mr_id", *columns]),
        _summary=summary,
    )


def _read_report(path: Path) -> pd.DataFrame:
    blanks = {name: [""] for name in pd.read_csv(path, nrows=0).columns if name not in _TEXT}
    return pd.read_csv(path, converters=dict.fromkeys(_TEXT, cell_text), keep_default_na=False, na_values=blanks)
