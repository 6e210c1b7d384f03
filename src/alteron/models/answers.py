"""A model that ran somewhere else, known only by the file of its answers."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alteron.corpus.export import INPUT_ID, input_id
from alteron.errors import AlteronError, excerpt, listing
from alteron.models.backends.backend import Backend
from alteron.sources.formats import read_table_file
from alteron.sources.rows import NOT_TEXT, RawTable
from alteron.sources.text import read_lines
from alteron.storage.tables import cell_text
from alteron.task.inputs import PAIR, SINGLE, TEXT_PAIR, Texts
from alteron.task.labels import label_name
from alteron.task.output import Output
from alteron.task.task import Task

_Row = Mapping[str, str]

_NOT_ANSWERS = ("", "id", *TEXT_PAIR, *PAIR)  # pandas writes its index under an empty name
_OTHER_NAMES = {"prediction", "predicted", "pred", "answer", "confidence", "probability"}  # of columns, not of classes


@dataclass(frozen=True)
class _AnswerFile:
    """A backend that looks each input up in a file of answers."""

    file: Path
    task: Task
    by_id: Mapping[str, Output]
    texts: Mapping[str, Texts]
    """As the file has them, where it has kept them."""

    @property
    def labels(self) -> list[str]:
        """The labels that occur in the file, sorted, if each answer is one."""
        return sorted({answer.label for answer in self.by_id.values()}) if self.task.gives_one_class else []

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Return each input with its stored answer. Fail if any has none, or the file holds an altered text for it."""
        ids = {texts: input_id(texts) for texts in inputs}
        if missing := [texts for texts, key in ids.items() if key not in self.by_id]:
            raise AlteronError(
                f"{self.file}: no answer for {len(missing):,} of the {len(ids):,} inputs asked for, such as "
                f"{excerpt(' / '.join(missing[0]))}. Answers hold only for the data, relations and seed that they "
                "were exported with. Export again with `alteron corpus export`, and answer every row."
            )
        altered = [texts for texts, key in ids.items() if _lines(self.texts.get(key) or texts) != _lines(texts)]
        if altered:
            raise AlteronError(
                f"{self.file}: the text is not the exported one on {len(altered):,} of its rows, such as "
                f"{excerpt(' / '.join(altered[0]))}. The model must see the exact text, spaces and case included. "
                "If it did, remove the text columns and keep the id."
            )
        return ((texts, self._read(self.by_id[key], texts)) for texts, key in ids.items())

    def _read(self, stored: Output, texts: Texts) -> Output:
        if self.task.gives_one_class:
            return stored
        try:
            return Output(*self.task.read_result(json.loads(stored.label), texts[0]))
        except (TypeError, ValueError) as error:
            raise AlteronError(
                f"{self.file}: the answer to {excerpt(texts[0])} is {excerpt(stored.label)}. "
                f"Give, as JSON, {self.task.result_form}."
            ) from error


def _lines(texts: Texts) -> list[list[str]]:
    """Split texts into lines, without leading apostrophes, so that they compare equal after a trip through CSV.

    Reading a CSV file makes all its line ends alike, after which a leading one no longer looks escaped.
    """
    return [re.split(r"\r\n?|\n", text.lstrip("'")) for text in texts]


def load(file: Path, task: Task) -> Backend:
    """Read a CSV or JSON Lines file of answers, and return a backend that looks inputs up in it.

    Fail if a row is malformed, two rows answer one input differently, or only some rows have a score.
    """
    first_seen: dict[str, tuple[int, Output]] = {}
    scored: dict[bool, int] = {}  # the first line with a score, and the first without
    kept: dict[str, Texts] = {}
    for line, row in _rows(file, read_table_file(file)):
        place = f"{file}, line {line}"
        texts = _texts(row, escaped=file.suffix.lower() == ".csv")
        key, answer = _key(row, texts, place), _answer(row, place) if task.gives_one_class else _unread(row, place)
        earlier_line, earlier = first_seen.setdefault(key, (line, answer))
        scored.setdefault(answer.score is not None, line)
        if len(scored) > 1:
            raise AlteronError(
                f"{file}: line {scored[True]} has a score, but line {scored[False]} has none. "
                "Give every row a score, or remove the column."
            )
        if not answer.agrees_with(earlier):
            raise AlteronError(f"{file}: lines {earlier_line} and {line} give one input different answers. Keep one.")
        kept[key] = texts
    return _AnswerFile(file, task, {key: answer for key, (_, answer) in first_seen.items()}, kept)


def _rows(file: Path, table: RawTable) -> Iterator[tuple[int, _Row]]:
    """Yield each row's line number, and its cells by column.

    The reader leaves out nested values, so those of JSON Lines are put back as JSON.
    """
    header = [name.casefold() for name in table.header]
    _check_header(file, header)
    nested = (table.names, table.unit) == ("keys", "line") and any(NOT_TEXT in cells for _, cells in table.rows)
    lines = list(read_lines(file, None)) if nested else []
    for line, cells in table.rows:
        row = dict(zip(header, cells, strict=False))
        if nested:
            record = {key.strip().casefold(): value for key, value in json.loads(lines[line - 1]).items()}
            row |= {name: json.dumps(record[name]) for name, cell in row.items() if cell == NOT_TEXT}
        yield line, row


def _check_header(file: Path, header: Sequence[str]) -> None:
    found = f"Found: {listing(name[:40] for name in header)}."
    for name, count in Counter(header).items():
        if name and count > 1:
            raise AlteronError(f"{file}: two columns are named {name!r}. Keep one.")
    if not any(set(columns) <= set(header) for columns in (("id",), SINGLE, PAIR)):
        raise AlteronError(f"{file}: no id or text column. {found} Keep the id that `alteron corpus export` wrote.")
    if "label" not in header and not _OTHER_NAMES.isdisjoint(header):
        raise AlteronError(f"{file}: no `label` column. {found} Call the answer `label`, and its confidence `score`.")
    if set(header) <= set(_NOT_ANSWERS):
        raise AlteronError(f"{file}: no answers. {found} Add a `label` column with the model's answers.")


def _texts(row: _Row, escaped: bool) -> Texts:
    """Return a row's input. It is empty where the file has kept only the id."""
    columns = PAIR if row.keys() >= set(PAIR) else TEXT_PAIR
    return tuple(cell_text(row[name]) if escaped else row[name] for name in columns if row.get(name))


def _key(row: _Row, texts: Texts, place: str) -> str:
    """Return a row's input id: the one that it gives, or else that of its texts."""
    given = row.get("id", "").strip()
    if not (given or texts):
        raise AlteronError(f"{place}: neither an id nor a text. Complete the row or remove it.")
    if given and not INPUT_ID.fullmatch(given):
        raise AlteronError(
            f"{place}: {excerpt(given)} is not an id that `alteron corpus export` writes. "
            "Keep the exported ids, or remove the column to match answers by their exact text."
        )
    return given or input_id(texts)


def _unread(row: _Row, place: str) -> Output:
    """Return a row's one answer as it is written, since entities can be read only beside their text."""
    cells = [cell for name, cell in row.items() if name not in _NOT_ANSWERS]
    if "label" not in row and len(cells) != 1:
        raise AlteronError(f"{place}: no `label` column. Put the whole answer there, as JSON.")
    return Output(row.get("label", cells[0]), None)


def _answer(row: _Row, place: str) -> Output:
    """Return a row's `label` and `score` or, if it has no such column, its most probable label."""
    if "label" not in row:
        scores = {label_name(label): _score(value, label, place) for label, value in _probabilities(row, place).items()}
        return Output(*max(sorted(scores.items()), key=lambda item: item[1]))  # ties go by name
    if not row["label"].strip():
        raise AlteronError(f"{place}: the label is empty. Give the model's answer for every input.")
    score = row.get("score", "").strip()
    return Output(label_name(row["label"]), _score(score, "score", place) if score else None)


def _probabilities(row: _Row, place: str) -> Mapping[str, object]:
    """Return each label's probability, from a column for each, or from one column that holds them all as JSON."""
    columns = {name: cell for name, cell in row.items() if name not in _NOT_ANSWERS}
    found: object = columns if "score" not in columns else None
    if len(columns) == 1:
        with suppress(ValueError):
            found = json.loads(*columns.values())
    if not (isinstance(found, dict) and len(found) > 1):
        raise AlteronError(
            f"{place}: no `label` column, and {excerpt(columns)} is not a probability for each label. "
            "Name the column of answers `label`."
        )
    return found


def _score(value: object, name: str, place: str) -> float:
    with suppress(ValueError):
        if 0 <= (score := float(str(value))) <= 1:
            return score
    fix = "" if name == "score" else " With no `label` column, every added column is read as a label's probability."
    raise AlteronError(f"{place}: {name} is {excerpt(value)}. Give a probability from 0 to 1, such as 0.93.{fix}")
