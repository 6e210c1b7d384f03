"""One data set's rows as sources."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import AlteronError
from alteron.sources.columns import Columns, describe_columns, find_columns
from alteron.sources.frames import FRAME_NAME, read_frame
from alteron.sources.hub import HUB_PREFIX, hub_name, read_hub
from alteron.sources.label_sheet import read_sheet_or_data
from alteron.sources.labels.column import LabelColumn
from alteron.sources.labels.reading import read_labels
from alteron.sources.labels.spans import join_tokens, tokens_in
from alteron.sources.layouts.advice import layout_advice
from alteron.sources.layouts.label_studio import from_label_studio
from alteron.sources.layouts.nested import with_nested_columns
from alteron.sources.layouts.prodigy import from_prodigy
from alteron.sources.rows import NOT_TEXT, RawTable, Row, check_length
from alteron.sources.source import Source
from alteron.sources.text import unpacked_name
from alteron.storage.hashing import hash_value
from alteron.task.labels import NO_LABEL, label_name
from alteron.task.tasks import TASKS, Task

if TYPE_CHECKING:
    from pandas import DataFrame

Data: TypeAlias = Union[Path, str, "DataFrame"]
"""A file, a folder with a subfolder for each class, hf:NAME[:CONFIG][:SPLIT], or a DataFrame."""


class LabelRenamer:
    """A callable that returns a label's new name under --labels, or the label itself if it has none.

    `unused` holds the renames whose old name it has not met yet.
    """

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._new: dict[str, str] = {}
        for old, new in labels.items():
            if self._new.setdefault(label_name(old), label_name(new)) != label_name(new):
                raise AlteronError(f"--labels: {label_name(old)!r} is given two new names. Keep one.")
        self.unused = dict(self._new)

    def __call__(self, label: str) -> str:
        self.unused.pop(label, None)
        return self._new.get(label, label)


def describe_data(data: Data) -> str:
    """Return what messages call a data set: its path or its hf: name, or "the DataFrame"."""
    return str(data) if isinstance(data, Path | str) else FRAME_NAME


def dataset_names(items: Sequence[Data]) -> list[str]:
    """Return a distinct name for each data set: its file's stem, with the folder too where files share a stem.

    A Hugging Face data set keeps its own name, and a DataFrame is "data". Fails if two names are still the same.
    """
    choices = [_short_and_long_name(data, number) for number, data in enumerate(items, 1)]
    shared = Counter(short for short, _ in choices)
    names = [long if shared[short] > 1 else short for short, long in choices]
    for name, count in Counter(names).items():
        if count > 1:
            raise AlteronError(f"{count} source files would be the data set {name!r}. Rename one, or give it once.")
    return names


def _short_and_long_name(data: Data, number: int) -> tuple[str, str]:
    """Return a data set's usual name, and a longer one for when another data set has the same."""
    if isinstance(data, str) and data.startswith(HUB_PREFIX):
        return hub_name(data), f"{hub_name(data)}-{number}"
    if isinstance(data, Path | str):
        path = Path(data)
        stem = path.resolve().name if path.is_dir() else unpacked_name(path).stem
        return stem, f"{path.resolve().parent.name}/{stem}"
    return "data", f"data-{number}"


def read_examples(
    table: RawTable,
    dataset: str,
    params: CorpusParams,
    slices: Sequence[str],
    rename: LabelRenamer | None,
    qualify_ids: bool,
) -> Iterator[tuple[Source, str | None]]:
    """Yield each row of a data set as a source, with the reason if it is unusable. No row is dropped here.

    A row's id is its own, after the data set's name if `qualify_ids`, or else a hash of its texts. Several text columns
    are joined with spaces, unless the task takes pairs. Fails on a repeated id, or a cell that is not text.
    Without `rename`, the rows are unlabelled, whatever columns they have.
    """
    task = TASKS[params.task]
    with layout_advice(table.path, params):
        columns = find_columns(table, params, slices, labelled=rename is not None)
    say(f"{table.path}: {describe_columns(table, columns)}.")
    inputs = [_texts(table, row, columns, task) for row in table.rows]
    labels: Sequence[str | None] = [None] * len(inputs)
    if rename:
        tokens = [cells[columns.texts[0] if columns.tokens is None else columns.tokens] for _, cells in table.rows]
        label_columns = [LabelColumn(table, at) for at in columns.labels]
        firsts = [texts[0] for texts in inputs]
        labels = read_labels(label_columns, firsts, tokens, task, params.label_separator, rename)
    _check_spilled(table, columns, labels)
    row_of_id: dict[str, int] = {}
    for (number, cells), texts, label in zip(table.rows, inputs, labels, strict=True):
        place = f"{table.path}, {table.unit} {number}"
        for at in (columns.id, *columns.slices.values()):
            if at is not None:
                _check_cell(place, table.header[at], cells[at])
        if label:
            _check_cell(place, table.header[columns.labels[0]], label)
        own_id = cells[columns.id].strip() if columns.id is not None else ""
        if own_id and row_of_id.setdefault(own_id, number) != number:
            raise AlteronError(
                f"{table.path}: duplicate id {own_id!r} on {table.unit}s {row_of_id[own_id]} and {number}. "
                "Give each row its own id, or remove the id column."
            )
        input_id = own_id or hash_value(texts)[:16]  # a hash of the content stays the same when other rows come and go
        if own_id and qualify_ids:
            input_id = f"{dataset}:{own_id}"
        values = {name: "" if at is None else cells[at].strip() for name, at in columns.slices.items()}
        fault = None
        if not all(map(str.strip, texts)):
            fault = "empty text"
        elif rename and number in table.refused:
            fault = table.refused[number]
        elif label in NO_LABEL:
            fault = "no label"
        yield Source(input_id, dataset, label, str(texts[0]), str("".join(texts[1:])), values), fault


def _texts(table: RawTable, row: Row, columns: Columns, task: Task) -> list[str]:
    """Return a row's one text, or its pair. A list of tokens is joined into a text."""
    number, cells = row
    place, texts = f"{table.path}, {table.unit} {number}", []
    for at in columns.texts:
        tokens = tokens_in(cells[at]) if task.shape == "spans" or at == columns.tokens else None
        texts.append(cells[at] if tokens is None else join_tokens(tokens))
        _check_cell(place, table.header[at], texts[-1])
    if len(texts) > 1 and not columns.is_pair:
        texts = [" ".join(filter(str.strip, texts))]
    check_length(place, len(texts[0]))
    return texts


def read_data(data: Data, params: CorpusParams, slices: Sequence[str] = ()) -> RawTable:
    """Return a file, a folder of classes, a Hugging Face data set or a DataFrame as a header and rows of text.

    An annotation tool's export becomes a plain table, and each dotted name in `params` or `slices` becomes a column.
    """
    if isinstance(data, str) and data.startswith(HUB_PREFIX):
        table = read_hub(data)
    elif isinstance(data, Path | str):
        with layout_advice(data, params):
            table = read_sheet_or_data(Path(data), params)
    else:
        table = read_frame(data)
    table = from_prodigy(from_label_studio(table), params)
    return with_nested_columns(table, [*params.text_columns, *params.label_columns, *slices])


def _check_spilled(table: RawTable, columns: Columns, labels: Sequence[str | None]) -> None:
    """Fail if a text that holds the separator may have pushed its second half into the column of labels."""
    if table.spilled and columns.labels and max(columns.labels) > min(columns.texts):
        by_row = {number: label for (number, _), label in zip(table.rows, labels, strict=True)}
        sound = {label for number, label in by_row.items() if number not in table.spilled}
        if shifted := [number for number in table.spilled if by_row[number] not in sound]:
            raise AlteronError(
                f"{table.path}, {table.unit} {min(shifted)}: it has cells under unnamed columns, and a label that no "
                "other row has. Put quotes around a text that holds the separator."
            )


def _check_cell(place: str, column: str, cell: str) -> None:
    if cell == NOT_TEXT:
        raise AlteronError(
            f"{place}: {column!r} holds a list, an object or bytes. Give one text or number, or choose another column."
        )
    try:
        cell.encode()
    except UnicodeEncodeError as error:
        raise AlteronError(
            f"{place}: {column!r} holds half a character ({cell[error.start]!a}), as a text cut inside an emoji does. "
            "Remove it."
        ) from error
