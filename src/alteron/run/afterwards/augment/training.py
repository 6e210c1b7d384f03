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
from alteron.sources.examples import dataset_names, read_data
from alteron.sources.pool import Data, Pool, read_sources
from alteron.sources.rows import RawTable, as_cell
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
    pool = read_sources(data, params)
    if not TASKS[params.task].gives_one_class:
        return _in_plain_form(pool, data, params)
    renames = {label_name(old): label_name(new) for old, new in params.labels.items()}
    rows: dict[tuple[Texts, str | None], TrainingRow] = {}
    spelled: defaultdict[str, Counter[Label]] = defaultdict(Counter)
    headers = []
    for each, dataset in zip(data, dataset_names(data), strict=True):
        with redirect_stderr(StringIO()):  # read_sources has said all that there is to say of this file
            table = read_data(each, params)
            columns = find_columns(table, params, [EXPORT_ID])
        assert columns.label is not None
        first = _first_record(each, params.encoding)
        headers.append(_names(table, columns, first, params))
        label_keys = [key for key in first if key.strip().casefold() == table.header[columns.label]]
        label_type = type(first[label_keys[0]]) if label_keys else None
        export_column = columns.slices[EXPORT_ID]
        for number, cells in table.rows:
            texts = tuple(cells[at] for at in columns.texts)
            if not TASKS[params.task].takes_pairs:
                texts = (" ".join(filter(str.strip, texts)),)
            name, label = label_name(cells[columns.label]), _typed(cells[columns.label], label_type)
            name = renames.get(name, name)
            own_id = "" if columns.id is None else cells[columns.id].strip()
            origin = f"{dataset}, id {own_id}" if own_id else f"{dataset}, {table.unit} {number}"
            exported = export_column is not None and bool(cells[export_column].strip())
            rows.setdefault((texts, name), TrainingRow(label, origin, exported))
            spelled[name][label] += 1
    spellings = {
        name: counts.most_common(1)[0][0]
        for name, counts in spelled.items()
        if len({label_name(as_cell(label)) for label in counts}) == 1
    }
    return TrainingData(pool, headers[0], rows, spellings)


def _in_plain_form(pool: Pool, data: Sequence[Data], params: CorpusParams) -> TrainingData:
    """Return training data whose labels are sets or numbers. Those have many layouts, and are written in one."""
    exported: set[str] = set()
    for each in data:
        with redirect_stderr(StringIO()):
            table = read_data(each, params)
        if EXPORT_ID in table.header:
            at = table.header.index(EXPORT_ID)
            exported.update(cell for _, cells in table.rows if cells[at].strip() for cell in cells)
    rows = {
        (each.texts, each.label): TrainingRow(
            "", f"{each.dataset}, id {each.input_id}", exported.issuperset(each.texts)
        )
        for each in pool.sources
    }
    return TrainingData(pool, (*task_of(params.task, pool.sources).fields, "label"), rows, {})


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


def _names(table: RawTable, columns: Columns, first: dict[str, object], params: CorpusParams) -> tuple[str, ...]:
    """Return the names for the export's text and label columns: the file's own if usable, or else the task's."""
    usual = (*TASKS[params.task].fields, "label")
    keys = {key.strip().casefold(): key for key in first}
    own = [keys.get(table.header[at], table.header[at]) for at in (*columns.texts, columns.label) if at is not None]
    if len(own) != len(usual):  # several columns were joined into one text
        own = [*SINGLE, own[-1]]
    distinct = {*map(plain_name, own)} - {"", *ADDED_COLUMNS}
    return tuple(own) if table.names != "numbers" and len(distinct) == len(own) else usual
