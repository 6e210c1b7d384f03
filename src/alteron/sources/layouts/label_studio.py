"""Label Studio's exports: tasks, each with its `data` and its `annotations`."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from alteron.errors import AlteronError
from alteron.sources.labels.column import decode
from alteron.sources.names import ANY_TEXT, plain_name
from alteron.sources.rows import RawTable, from_records

DISPUTED = "its annotators disagree"

_Results = dict[str, list[Any]]
"""What one annotator chose or marked, by the name of the control."""


def from_label_studio(table: RawTable) -> RawTable:
    """Return a table with a column for each field of the data and each control, if this is Label Studio's JSON.

    Predictions are not labels. A task gets none if it was skipped, or its annotators disagree and none is marked as the
    ground truth. Any other table stays as it is.
    """
    if {"annotation_id", "annotator", "id"} <= set(table.header):  # its CSV and JSON-MIN, with a row for each annotator
        ids = [cells[table.header.index("id")] for _, cells in table.rows]
        if len(set(ids)) < len(ids):
            return replace(table, header=["task_id" if name == "id" else name for name in table.header])
    if "data" not in table.header or {"annotations", "completions"}.isdisjoint(table.header):
        return table
    tasks = {number: dict(zip(table.header, map(decode, cells), strict=False)) for number, cells in table.rows}
    if not all(isinstance(task["data"], dict) for task in tasks.values()):
        return table
    results: dict[int, _Results] = {}
    refused = {}
    for number, task in tasks.items():
        try:
            results[number], reason = _agreed(task.get("annotations") or task.get("completions") or [])
        except (AttributeError, KeyError, TypeError) as error:
            raise AlteronError(
                f"{table.path}, {table.unit} {number}: not annotations as Label Studio writes them. Export it again."
            ) from error
        if reason:
            refused[number] = reason
    controls = tuple(dict.fromkeys(name for each in results.values() for name in each))
    records = (
        (number, _fields(task) | {name: results[number].get(name, []) for name in controls})
        for number, task in tasks.items()
    )
    return replace(from_records(table.path, records, table.unit), refused=refused, annotated=controls)


def _fields(task: dict[str, Any]) -> dict[str, Any]:
    """Return a task's id and data. Its only string is the text, whatever the project calls it."""
    data = {key.strip().casefold(): value for key, value in task["data"].items()}
    strings = [value for value in data.values() if isinstance(value, str)]
    if len(strings) == 1 and ANY_TEXT.isdisjoint(map(plain_name, data)):
        data["text"] = strings[0]
    return {"data": task["data"]} | data | {"id": task.get("id")}


def _agreed(annotations: list[dict[str, Any]]) -> tuple[_Results, str | None]:
    """Return the results of a task's annotations, and the reason if they give it no label."""
    done = [each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))]
    if not done:
        return {}, "skipped by its annotator" if annotations else "no label"
    first, *others = map(_results, [each for each in done if each.get("ground_truth")] or done)
    return first, DISPUTED if any(each != first for each in others) else None


def _results(annotation: dict[str, Any]) -> _Results:
    found: _Results = defaultdict(list)
    for result in annotation["result"]:
        value = result.get("value", {})  # a relation has none
        items: list[Any]
        if "start" in value:
            items = [{key: value.get(key) for key in ("start", "end", "text", "labels")}] if value.get("labels") else []
        else:
            items = [*value.get("choices", ()), *map("/".join, value.get("taxonomy", ()))]
            items += [value[key] for key in ("rating", "number") if key in value]
        if items:
            found[result["from_name"].strip().casefold()] += items
    return {name: sorted(items, key=str) for name, items in found.items()}
