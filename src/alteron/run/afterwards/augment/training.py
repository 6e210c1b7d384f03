"""Training files as their owner wrote them: the names of the columns, the spelling of the labels, each row's place."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from alteron.config.params import PARAMS_FILE, CorpusParams, read_params
from alteron.run.afterwards.augment.file import ADDED_COLUMNS, EXPORT_ID, Label
from alteron.run.afterwards.finished import FinishedRun
from alteron.sources.columns import Columns, find_columns, plain_name
from alteron.sources.examples import LabelRenamer, dataset_names, read_data, read_examples
from alteron.sources.pool import Data, Pool, read_sources
from alteron.sources.rows import RawTable, as_cell, value_of
from alteron.sources.source import task_of
from alteron.sources.text import read_pieces
from alteron.task.inputs import SINGLE, Texts
from alteron.task.labels import label_name
from alteron.task.tasks import TASKS


@dataclass(frozen=True, slots=True)
class TrainingRow:
    """What is kept of one training row besides its texts: its label as written, and its data set and id or place."""

    label: Label
    origin: str
    exported: bool
    """Whether it came from an earlier export."""


@dataclass(frozen=True)
class TrainingData:
    """Training data read as sources, with what is needed to write new rows in the same form as its own."""

    pool: Pool
    columns: tuple[str, ...]
    """The names of the texts, then of the label."""
    rows: dict[tuple[Texts, str | None], TrainingRow]
    """By texts and class."""
    spellings: dict[str, Label]
    """Each class's usual spelling. One that --labels merged from several, such as 4 and 5 stars, has none."""


def pipeline_columns(run: FinishedRun) -> tuple[list[str], list[str]] | None:
    """Return the text columns and the label column that params.yaml names, or None if the run is in no pipeline.

    It is None too if the gate's data has no header: a column's number need not hold for another file.
    """
    if run.in_pipeline and PARAMS_FILE.exists():
        params = read_params().corpus
        if not params.no_header:
            return list(params.text_columns), list(params.label_columns)
    return None


def read_training(data: Sequence[Data], params: CorpusParams) -> TrainingData:
    """Read training data as sources, and note its columns' names, its labels' spellings and each row's origin."""
    pool, task = read_sources(data, params), TASKS[params.task]
    rows: dict[tuple[Texts, str | None], TrainingRow] = {}
    spelled: defaultdict[str, Counter[Label]] = defaultdict(Counter)
    headers = []
    for each, dataset in zip(data, dataset_names(data), strict=True):
        with redirect_stderr(StringIO()):  # read_sources has said all that there is to say of this file
            table = read_data(each, params)
            columns = find_columns(table, params, ())
            examples = list(read_examples(table, dataset, params, [EXPORT_ID], LabelRenamer(params.labels), False))
        label_at, first = columns.labels[0], _first_record(each, params.encoding)
        usual = (*task_of(params.task, pool.sources).fields, "label")
        headers.append(_names(table, columns, first, usual) if task.gives_one_class else usual)
        label_keys = [key for key in first if key.strip().casefold() == table.header[label_at]]
        label_type = type(first[label_keys[0]]) if label_keys else None
        for (number, cells), (source, fault) in zip(table.rows, examples, strict=True):
            if fault or source.label is None:
                continue
            is_plain = task.gives_one_class and isinstance(value_of(cells[label_at]), str)
            label = _typed(cells[label_at], label_type) if is_plain else source.label
            own_id = "" if columns.id is None else cells[columns.id].strip()
            origin = f"{dataset}, id {own_id}" if own_id else f"{dataset}, {table.unit} {number}"
            rows.setdefault((source.texts, source.label), TrainingRow(label, origin, bool(source.slices[EXPORT_ID])))
            spelled[source.label][label] += 1
    spellings = {
        name: counts.most_common(1)[0][0]
        for name, counts in spelled.items()
        if len({label_name(as_cell(label)) for label in counts}) == 1
    }
    return TrainingData(pool, headers[0], rows, spellings)


def _first_record(data: Data, encoding: str | None) -> dict[str, object]:
    """Return the first object of a JSON Lines file, or {} for any other data.

    A table has lost the case of its keys, and whether a label was "1", 1 or true.
    """
    if not isinstance(data, Path) or data.suffix.lower() not in (".json", ".jsonl", ".ndjson") or data.is_dir():
        return {}
    try:
        record = json.loads(next(filter(str.strip, read_pieces(data, encoding))))
    except ValueError:  # a document of several lines
        return {}
    return record if isinstance(record, dict) else {}


def _typed(cell: str, kind: type | None) -> Label:
    """Return a label's cell as the type that the file gave it.

    Where the file does not say, a whole number is a number, as pandas and `datasets` would read it.
    """
    if kind is str or not (cell.isascii() and cell.removeprefix("-").isdigit() and len(cell) < 19):
        return cell
    if kind is bool and cell in ("0", "1"):
        return cell == "1"
    return int(cell) if str(int(cell)) == cell else cell


def _names(table: RawTable, columns: Columns, first: dict[str, object], usual: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names for the export's text and label columns: the file's own if usable, or else the task's."""
    keys = {key.strip().casefold(): key for key in first}
    own = [keys.get(table.header[at], table.header[at]) for at in (*columns.texts, columns.label) if at is not None]
    if len(own) != len(usual):  # several columns were joined into one text
        own = [*SINGLE, own[-1]]
    distinct = {*map(plain_name, own)} - {"", *ADDED_COLUMNS}
    return tuple(own) if table.names != "numbers" and len(distinct) == len(own) else usual
