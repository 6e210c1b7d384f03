"""Prodigy's exports, in which a row's `answer` says whether its label is true."""

from collections import defaultdict
from dataclasses import replace

from alteron.config.params import CorpusParams
from alteron.sources.labels.column import decode
from alteron.sources.names import plain_name
from alteron.sources.rows import RawTable, as_cell
from alteron.task.labels import label_name
from alteron.task.tasks import TASKS

REJECTED = "rejected by its annotator"
_REFUSALS = {"reject": REJECTED, "ignore": "skipped by its annotator"}
_ONE_ENTITY = "a yes or no to one entity, which says nothing of the others"


def from_prodigy(table: RawTable, params: CorpusParams) -> RawTable:
    """Return a table in which only accepted rows have labels, if it has Prodigy's `answer`. Any other stays as it is.

    If `answer` is itself named as the label, as for a yes or no to one label, rejected rows are kept.
    """
    at = {plain_name(name): position for position, name in enumerate(table.header)}
    if "answer" not in at:
        return table
    answers = {number: label_name(cells[at["answer"]]) for number, cells in table.rows}
    given = [answer for answer in answers.values() if answer]
    if 2 * sum(answer in ("accept", *_REFUSALS) for answer in given) <= len(given):
        return table
    refused = {
        number: _REFUSALS.get(answer, "not accepted by its annotator")
        for number, answer in answers.items()
        if answer not in ("accept", "")  # Prodigy imports a row without an answer as accepted
    }
    if {"answer", str(at["answer"] + 1)}.intersection(map(plain_name, params.label_columns)):
        return replace(table, refused={number: why for number, why in refused.items() if why != REJECTED})
    for number, cells in table.rows:
        if "_view_id" in at and cells[at["_view_id"]] == "ner":
            refused.setdefault(number, _ONE_ENTITY)
        for name in at.keys() & {"accept", "spans"}:  # left out where nothing was chosen or marked
            cells[at[name]] = cells[at[name]] or as_cell([])
    table, shape = replace(table, refused=refused), TASKS[params.task].shape
    if "accept" in at and shape != "spans":
        return replace(table, annotated=("accept",))
    if shape == "labels" and at.keys() >= {"text", "label"}:
        _gather_labels(table, at["text"], at["label"])
    return table


def _gather_labels(table: RawTable, text: int, label: int) -> None:
    """Give each accepted row all the labels that were accepted for its text, which Prodigy asks about one by one."""
    rows = [cells for number, cells in table.rows if number not in table.refused and cells[label]]
    labels: defaultdict[str, list[object]] = defaultdict(list)
    for cells in rows:
        value = decode(cells[label])
        labels[cells[text]] += value if isinstance(value, list) else [value]
    for cells in rows:
        cells[label] = as_cell(labels[cells[text]])
