"""Pooling source files into one set of distinct, labelled sources."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.config.policy import BUILT_IN_SLICES
from alteron.console import say
from alteron.errors import AlteronError, excerpt, listing, unknown
from alteron.sources.examples import Data, LabelRenamer, dataset_names, describe_data, read_examples
from alteron.sources.source import DroppedRow, Source
from alteron.task.inputs import Texts
from alteron.task.tasks import TASKS, Task

__all__ = ["Data", "Pool", "describe_dropped", "read_sources"]

_MAX_SLICE_VALUES = 100

_TYPO_SIMILARITY = 0.87  # takes in postive for positive, but not label_1 for label_2
_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!")
_NO_LABEL = ("", "-", "-1", "nan", *_SPREADSHEET_ERRORS)
_PERHAPS_NO_LABEL = ("na", "n/a", "null", "none", "<na>", "\\n", "?", "-1,0")
_MINUS_ONE = 'The label -1 means "unlabelled"; if it is a class, give it a name: --labels -1=negative.'


@dataclass(frozen=True)
class Pool:
    """The distinct, labelled sources of all the data sets, with the dropped rows and any must-pass examples."""

    sources: list[Source]
    dropped: list[DroppedRow]
    labels: tuple[str, ...]
    """Every label that a model may answer with."""
    must_pass: Sequence[Source] = ()
    idle_renames: Sequence[str] = ()
    """Old names that no row has, and that cannot be meant for a model's answers either."""


def read_sources(sources: Sequence[Data], params: CorpusParams, slices: Sequence[str] = ()) -> Pool:
    """Return the pool of distinct, labelled sources from one or more data sets, with `slices` as extra columns.

    A row is dropped if it has an empty text or no label, or repeats an earlier one. If the same text has conflicting
    labels, all its rows are dropped. Fails unless at least two classes remain.
    """
    by_texts: defaultdict[Texts, list[Source]] = defaultdict(list)
    dropped, rename = [], LabelRenamer(params.labels)
    for data, dataset in zip(sources, dataset_names(sources), strict=True):
        for source, complete in read_examples(data, dataset, params, slices, rename, qualify_ids=len(sources) > 1):
            if not complete:
                dropped.append(DroppedRow(source, "empty text"))
            elif source.label in _NO_LABEL:
                dropped.append(DroppedRow(source, "no label"))
            else:
                by_texts[source.texts].append(source)

    kept = []
    for first, *repeats in by_texts.values():
        if any(repeat.label != first.label for repeat in repeats):
            dropped += [DroppedRow(source, "same text with conflicting labels") for source in (first, *repeats)]
        else:
            kept.append(first)
            dropped += [DroppedRow(source, "repeat of an earlier row") for source in repeats]
    files = listing(map(describe_data, sources))
    labels = _labels(kept, dropped, TASKS[params.task], files)
    _check_slices(kept, slices, files)
    _warn_of_odd_labels(labels, dropped)
    must_pass = _read_must_pass(params.must_pass, params, rename, labels) if params.must_pass else ()
    return Pool(kept, dropped, labels, must_pass, _idle_renames(rename.unused, labels))


def _warn_of_odd_labels(labels: Sequence[str], dropped: Sequence[DroppedRow]) -> None:
    """Warn of labels that may be misread: -1 as "unlabelled", "n/a" as a class, "good." as other than "good"."""
    if any(row.source.label == "-1" for row in dropped):
        say(_MINUS_ONE, "yellow")
    for label in labels:
        if label in _PERHAPS_NO_LABEL:
            say(f'The label {label!r} counts as a class. If it means "unlabelled", pass --labels {label}=-', "yellow")
        if (bare := label.rstrip(".")) != label and bare in labels:
            fix = f"To join them, pass --labels {shlex.quote(f'{label}={bare}')}"
            say(f"The labels {label!r} and {bare!r} count as two classes. {fix}", "yellow")


def _idle_renames(unused: Mapping[str, str], labels: Sequence[str]) -> list[str]:
    """Return the old names, among the renames that no row used, that are probably mistakes.

    A rename may be meant for a model's answers, but then it leads to a label or to "-". A near miss of another label is
    a slip even then.
    """
    return [
        old
        for old, new in unused.items()
        if new not in (*labels, "-") or get_close_matches(old, set(labels) - {new}, cutoff=_TYPO_SIMILARITY)
    ]


def _read_must_pass(path: Path, params: CorpusParams, rename: LabelRenamer, labels: Sequence[str]) -> list[Source]:
    """Return a file's distinct must-pass examples. Each was written down for a reason, so a bad row is an error."""
    examples: dict[Texts, Source] = {}
    for source, complete in read_examples(path, path.stem, params, (), rename, qualify_ids=False):
        if not complete:
            raise AlteronError(f"{path}: a row labelled {source.label!r} has no text. Complete it or remove it.")
        if source.label not in labels:
            raise AlteronError(f"{path}: {excerpt(source.text)}: {unknown('label', source.label, labels)}")
        if examples.setdefault(source.texts, source).label != source.label:
            raise AlteronError(f"{path}: {excerpt(source.text)} has two labels. Keep one.")
    return list(examples.values())


def _check_slices(sources: Sequence[Source], slices: Sequence[str], files: str) -> None:
    """Fail if a slice column is empty throughout, or has too many different values."""
    for name in slices:
        values = {source.slices[name] for source in sources}
        if values == {""}:
            raise AlteronError(
                f"{files}: no values in a column {name!r}, which the config names under `slices`. "
                f"Name a column of these files, or one of {listing(BUILT_IN_SLICES)}."
            )
        if len(values) > _MAX_SLICE_VALUES:
            raise AlteronError(
                f"{files}: the slice column {name!r} has {len(values):,} different values; the limit is "
                f"{_MAX_SLICE_VALUES}. Group them, or take it out of `slices`."
            )


def describe_dropped(dropped: Sequence[DroppedRow]) -> str:
    """Return how many rows were dropped for each reason, as in "3 (no label), 1 (empty text)"."""
    return ", ".join(f"{count} ({reason})" for reason, count in Counter(row.reason for row in dropped).items())


def _labels(sources: Sequence[Source], dropped: Sequence[DroppedRow], task: Task, files: str) -> tuple[str, ...]:
    """Return every label that a model may give. Fails if the sources have fewer than two."""
    labels = tuple(sorted({source.label for source in sources if source.label is not None}))
    if len(labels) < 2:
        found = f"every usable row is labelled {labels[0]!r}" if labels else "no row is usable"
        lost = f" Rows dropped: {describe_dropped(dropped)}." if dropped else ""
        if any(row.source.label == "-1" for row in dropped):
            lost += f" {_MINUS_ONE}"
        raise AlteronError(f"{files}: {found}.{lost} Give examples of at least two classes, or check --label-column.")
    return task.all_labels(labels)
