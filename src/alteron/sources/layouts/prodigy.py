"""Prodigy's exports, in which a row's `answer` says whether its label is true."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from alteron.config.params import CorpusParams
from alteron.sources.labels.column import decode
from alteron.sources.layouts.label_studio import DISPUTED
from alteron.sources.names import ANY_TEXT, TOKENS, plain_name
from alteron.sources.rows import RawTable, as_cell
from alteron.task.labels import label_name
from alteron.task.tasks import TASKS

REJECTED = "rejected by its annotator"
_REFUSALS = {"reject": REJECTED, "ignore": "skipped by its annotator"}
_ONE_ENTITY = "a yes or no to one entity, which says nothing of the others"
_SILENT_VIEWS = {
    "accept": ("classification", "ner", "ner_manual", "spans_manual"),
    "spans": ("classification", "choice"),
}
"""For each field, the interfaces that do not ask for it."""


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
    shape = TASKS[params.task].shape
    if "label" in at and shape != "spans":
        refused |= _settle_labels(table, at, answers, params)
    for number, cells in table.rows:
        view = cells[at["_view_id"]] if "_view_id" in at else ""
        if view == "ner":
            refused.setdefault(number, _ONE_ENTITY)
        for name in at.keys() & _SILENT_VIEWS.keys():
            if view not in _SILENT_VIEWS[name]:  # the field is left out where nothing was chosen or marked
                cells[at[name]] = cells[at[name]] or as_cell([])
    table = replace(table, refused=refused)
    return replace(table, annotated=("accept",)) if "accept" in at and shape != "spans" else table


def _settle_labels(
    table: RawTable, at: Mapping[str, int], answers: Mapping[int, str], params: CorpusParams
) -> dict[int, str]:
    """Write each accepted yes or no to a label where the labels are read, and return the rows that are disputed.

    Prodigy asks about labels one by one, so where a text may have several, each such row gets all that were accepted.
    A text is disputed if one label was both accepted and rejected for it.
    """
    names = set(map(plain_name, params.text_columns)) or ANY_TEXT - {"answer", *TOKENS}
    texts = [position for name, position in at.items() if name in names or str(position + 1) in names]
    accepted: defaultdict[object, set[str]] = defaultdict(set)
    rejected: defaultdict[object, set[str]] = defaultdict(set)
    rows = []
    for number, cells in table.rows:
        text = tuple(cells[position] for position in texts) or number
        is_choice = _is_choice(cells, at)
        labels = _labels_in(cells[at["accept" if is_choice else "label"]])
        if answers[number] in ("accept", ""):
            accepted[text] |= labels
            rows.append((number, cells, text, set() if is_choice else labels))
        elif answers[number] == "reject" and not is_choice:
            rejected[text] |= labels
    may_have_several = TASKS[params.task].shape == "labels"
    for _, cells, text, labels in rows:
        if labels and (may_have_several or "accept" in at):
            cells[at.get("accept", at["label"])] = as_cell(sorted(accepted[text] if may_have_several else labels))
    return {number: DISPUTED for number, _, text, _ in rows if accepted[text] & rejected[text]}


def _is_choice(cells: Sequence[str], at: Mapping[str, int]) -> bool:
    """Tell whether a row's annotator chose among options. Its `label` is then only a heading."""
    is_shown_so = "_view_id" in at and cells[at["_view_id"]] == "choice"
    return "accept" in at and (is_shown_so or any(cells[at[name]] for name in at.keys() & {"accept", "options"}))


def _labels_in(cell: str) -> set[str]:
    value = decode(cell)
    return {label_name(as_cell(each)) for each in (value if isinstance(value, list) else [value])} - {""}
