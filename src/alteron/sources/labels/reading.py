"""Choosing the reader for a task's labels."""

from collections.abc import Sequence

from alteron.sources.labels.classes import read_classes, read_sets
from alteron.sources.labels.column import LabelColumn
from alteron.sources.labels.numbers import read_numbers
from alteron.sources.labels.spans import read_spans
from alteron.task.task import Rename, Task


def read_labels(
    columns: Sequence[LabelColumn],
    texts: Sequence[str],
    tokens: Sequence[str],
    task: Task,
    separator: str | None,
    rename: Rename,
) -> list[str]:
    """Return each row's label as an answer of the task, renamed. A row that has none gets one of `NO_LABEL`.

    `texts` and `tokens` hold each row's text and its cell of tokens, to which entities refer.
    """
    match task.shape:
        case "class":
            return read_classes(columns[0], separator, rename)
        case "number":
            return read_numbers(columns[0], task, rename)
        case "labels":
            labels = ["" if names is None else task.read_label(names, "") for names in read_sets(columns, separator)]
        case "spans":
            labels = read_spans(columns[0], texts, tokens, task, rename)
    return [label and task.renamed(label, rename) for label in labels]
