"""Pooling source files into one set of distinct sources."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.config.policy import BUILT_IN_SLICES
from alteron.console import say
from alteron.errors import AlteronError, excerpt, listing, unknown
from alteron.sources.examples import Data, LabelRenamer, dataset_names, describe_data, read_data, read_examples
from alteron.sources.label_sheet import is_label_sheet, read_label_sheets
from alteron.sources.labels.oddities import TYPO_SIMILARITY, odd_labels
from alteron.sources.layouts.prodigy import REJECTED
from alteron.sources.rows import RawTable
from alteron.sources.source import DroppedRow, Source, TrafficLabel
from alteron.task.inputs import Texts
from alteron.task.labels import label_name
from alteron.task.tasks import TASKS, Task

__all__ = ["Data", "Pool", "describe_dropped", "read_sources"]

_MAX_SLICE_VALUES = 100

_MINUS_ONE = 'The label -1 means "unlabelled"; if it is a class, give it a name: --labels -1=negative.'


@dataclass(frozen=True)
class Pool:
    """The distinct sources of all the data sets, with the dropped rows and any must-pass examples."""

    sources: list[Source]
    dropped: list[DroppedRow]
    labels: tuple[str, ...]
    """The data's classes, and any that are declared. Numbers have none."""
    must_pass: Sequence[Source] = ()
    idle_renames: Sequence[str] = ()
    """Old names that no row has, and that cannot be meant for a model's answers either."""
    traffic_labels: Sequence[TrafficLabel] = ()


def read_sources(
    data: Sequence[Data], params: CorpusParams, slices: Sequence[str] = (), unlabelled: Sequence[Data] = ()
) -> Pool:
    """Return the pool of distinct sources from one or more data sets, with `slices` as extra columns.

    A row of `data` is dropped if it has an empty text or no label, or repeats an earlier one. If the same text has
    conflicting labels, all its rows are dropped. Fails unless at least two classes remain, or `params` wants no labels.
    A filled-in to_label.csv is known by its header, wherever it is given, and adds no source.
    """
    data, unlabelled = _with_named_traffic(data, unlabelled, params)
    rows: list[tuple[Source, str | None]] = []
    filled_in: list[RawTable] = []
    task, rename, every = TASKS[params.task], LabelRenamer(params.labels), [*data, *unlabelled]
    tables = [read_data(each, params, slices) for each in every]
    n_labelled = sum(not is_label_sheet(table) for table in tables[: len(data)])
    for at, (table, dataset) in enumerate(zip(tables, dataset_names(every), strict=True)):
        is_traffic = params.no_labels or at >= len(data)
        if is_label_sheet(table):
            filled_in.append(table)
        else:
            qualify_ids = n_labelled > 1 or at >= len(data)
            rows += read_examples(table, dataset, params, slices, None if is_traffic else rename, qualify_ids)

    kept, dropped = _distinct(rows)
    files = listing(map(describe_data, data or unlabelled))
    declared = {label_name(new) for old, new in params.labels.items() if label_name(old) == label_name(new)}
    labels = tuple(sorted({*_labels(kept, dropped, params, files), *declared}))
    _check_slices(kept, slices, files)
    _warn_of_odd_labels(kept, dropped, task)
    must_pass = _read_must_pass(params.must_pass, params, rename, labels) if params.must_pass else ()
    _check_pairs([*kept, *must_pass], files)
    if params.no_labels:
        labels = tuple(sorted({*labels, *(name for each in must_pass for name in task.classes_in(each.label or ""))}))
    traffic_labels = read_label_sheets(filled_in, kept, params, rename)
    idle = () if params.no_labels else _idle_renames(rename.unused, labels)
    return Pool(kept, dropped, labels, must_pass, idle, traffic_labels)


def _with_named_traffic(
    data: Sequence[Data], unlabelled: Sequence[Data], params: CorpusParams
) -> tuple[list[Data], list[Data]]:
    """Return the labelled data sets and the unlabelled ones, once those that `params` names have changed sides."""
    named = {path.resolve(): path for path in params.unlabelled}
    given = {each.resolve() for each in data if isinstance(each, Path)}
    if absent := [str(path) for resolved, path in named.items() if resolved not in given]:
        raise AlteronError(f"corpus.unlabelled: {listing(absent)} is no data file in data/sources. Put it there.")
    labelled = [each for each in data if not (isinstance(each, Path) and each.resolve() in named)]
    if not (labelled or params.no_labels):
        raise AlteronError("All the data is unlabelled. Add labelled examples, or set `corpus.no_labels: true`.")
    return labelled, [*named.values(), *unlabelled]


def _distinct(rows: Sequence[tuple[Source, str | None]]) -> tuple[list[Source], list[DroppedRow]]:
    """Return the first usable row of each text, and the rows that are dropped. Each comes with any fault."""
    by_texts: defaultdict[Texts, list[Source]] = defaultdict(list)
    kept, dropped = [], []
    for source, fault in rows:
        if fault:
            dropped.append(DroppedRow(source, fault))
        else:
            by_texts[source.texts].append(source)
    for first, *repeats in by_texts.values():
        if any(repeat.label not in (first.label, None) for repeat in repeats):
            dropped += [DroppedRow(source, "same text with conflicting labels") for source in (first, *repeats)]
        else:
            kept.append(first)
            dropped += [DroppedRow(source, "repeat of an earlier row") for source in repeats]
    return kept, dropped


def _warn_of_odd_labels(sources: Sequence[Source], dropped: Sequence[DroppedRow], task: Task) -> None:
    """Warn of labels that may be misread: -1 as "unlabelled", "n/a" as a class, "good." as other than "good"."""
    if any(row.source.label == "-1" for row in dropped):
        say(_MINUS_ONE, "yellow")
    for warning in odd_labels(Counter(name for each in sources if each.label for name in task.classes_in(each.label))):
        say(warning, "yellow")


def _idle_renames(unused: Mapping[str, str], labels: Sequence[str]) -> list[str]:
    """Return the old names, among the renames that no row used, that are probably mistakes.

    A rename may be meant for a model's answers, but then it leads to a label or to "-". A near miss of another label is
    a slip even then.
    """
    return [
        old
        for old, new in unused.items()
        if new not in (*labels, "-") or get_close_matches(old, set(labels) - {new}, cutoff=TYPO_SIMILARITY)
    ]


def _read_must_pass(path: Path, params: CorpusParams, rename: LabelRenamer, labels: Sequence[str]) -> list[Source]:
    """Return a file's distinct must-pass examples. Each was written down for a reason, so a bad row is an error."""
    examples: dict[Texts, Source] = {}
    for source, fault in read_examples(read_data(path, params), path.stem, params, (), rename, qualify_ids=False):
        if fault == "empty text":
            raise AlteronError(f"{path}: a row labelled {source.label!r} has no text. Complete it or remove it.")
        if fault:
            raise AlteronError(f"{path}: {excerpt(source.text)}: {fault}. Give it a label, or remove it.")
        if not params.no_labels and (new := TASKS[params.task].classes_in(source.label or "") - set(labels)):
            raise AlteronError(f"{path}: {excerpt(source.text)}: {unknown('label', min(new), labels)}")
        if examples.setdefault(source.texts, source).label != source.label:
            raise AlteronError(f"{path}: {excerpt(source.text)} has two labels. Keep one.")
    return list(examples.values())


def _check_pairs(sources: Sequence[Source], files: str) -> None:
    """Fail if some sources are pairs and others single texts, as they can be where the data decides."""
    if len(kinds := {len(source.texts): source.dataset for source in sources}) > 1:
        raise AlteronError(
            f"{files}: {kinds[2]} holds pairs of texts, and {kinds[1]} single ones. Give them the same text columns."
        )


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


def _labels(
    sources: Sequence[Source], dropped: Sequence[DroppedRow], params: CorpusParams, files: str
) -> tuple[str, ...]:
    """Return the data's labels. Fails if the sources have fewer than two, unless they are meant to have none."""
    if params.no_labels and sources:
        return ()
    labels = tuple(sorted({source.label for source in sources if source.label is not None}))
    task = TASKS[params.task]
    if len(labels) < 2:
        found = f"every usable row is labelled {labels[0]!r}" if labels else "no row is usable"
        if labels and task.shape == "spans":
            found = f"every usable row has the entities {excerpt(task.show(labels[0], sources[0].text))}"
        lost = f" Rows dropped: {describe_dropped(dropped)}." if dropped else ""
        if any(row.source.label == "-1" for row in dropped):
            lost += f" {_MINUS_ONE}"
        if any(row.reason == REJECTED for row in dropped):
            lost += " If accept and reject are the classes, pass --label-column answer."
        if task.shape == "spans" and len(sources) == 1:
            lost += " There is only one text. In a CoNLL file, put a blank line after each sentence."
        wanted = "classes" if task.gives_one_class else "different labels"
        raise AlteronError(f"{files}: {found}.{lost} Give examples of at least two {wanted}, or check --label-column.")
    return task.all_labels(labels)
