"""Pooling source files into one set of distinct, labelled sources."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.config.policy import BUILT_IN_SLICES
from alteron.errors import AlteronError, excerpt, listing, unknown
from alteron.sources.columns import find_columns
from alteron.sources.source import NLI_LABELS, Dropped, Source, Texts, label_name
from alteron.sources.table import read_csv
from alteron.storage.hashing import hash_value

MAX_SLICE_VALUES = 100

_NO_LABEL = ("", "-", "-1")


@dataclass(frozen=True)
class Pool:
    sources: list[Source]
    dropped: list[Dropped]
    labels: tuple[str, ...]
    """Every label that a model may answer with."""
    must_pass: Sequence[Source] = ()


def read_sources(paths: Sequence[Path], params: CorpusParams, slices: Sequence[str] = ()) -> Pool:
    by_texts: defaultdict[Texts, list[Source]] = defaultdict(list)
    dropped = []
    for path, dataset in zip(paths, _dataset_names(paths), strict=True):
        for source, complete in _read_file(path, dataset, params, slices, qualify_ids=len(paths) > 1):
            if not complete:
                dropped.append(Dropped(source, "empty text"))
            elif source.label in _NO_LABEL:
                dropped.append(Dropped(source, "no label"))
            else:
                by_texts[source.texts].append(source)

    sources = []
    for first, *repeats in by_texts.values():
        if any(repeat.label != first.label for repeat in repeats):
            dropped += [Dropped(source, "same text with conflicting labels") for source in (first, *repeats)]
        else:
            sources.append(first)
            dropped += [Dropped(source, "repeat of an earlier row") for source in repeats]
    files = listing(map(str, paths))
    labels = _labels(sources, dropped, params, files)
    _check_slices(sources, slices, files)
    return Pool(sources, dropped, labels, _must_pass(params.must_pass, params, labels) if params.must_pass else ())


def _must_pass(path: Path, params: CorpusParams, labels: Sequence[str]) -> list[Source]:
    """Each of these was written down for a reason, so a bad row is an error and is never just dropped."""
    examples: dict[Texts, Source] = {}
    for source, complete in _read_file(path, path.stem, params, (), qualify_ids=False):
        if not complete:
            raise AlteronError(f"{path}: a row labelled {source.label!r} has no text. Complete it or remove it.")
        if source.label not in labels:
            raise AlteronError(f"{path}: {excerpt(source.text)}: {unknown('label', source.label, labels)}")
        if examples.setdefault(source.texts, source).label != source.label:
            raise AlteronError(f"{path}: {excerpt(source.text)} has two labels. Keep one.")
    return list(examples.values())


def _check_slices(sources: Sequence[Source], slices: Sequence[str], files: str) -> None:
    for name in slices:
        values = {source.slices[name] for source in sources}
        if values == {""}:
            raise AlteronError(
                f"{files}: no values in a column {name!r}, which the config names under `slices`. "
                f"Name a column of these files, or one of {listing(BUILT_IN_SLICES)}."
            )
        if len(values) > MAX_SLICE_VALUES:
            raise AlteronError(
                f"{files}: the slice column {name!r} has {len(values):,} different values; the limit is "
                f"{MAX_SLICE_VALUES}. Group them, or take it out of `slices`."
            )


def describe_dropped(dropped: Sequence[Dropped]) -> str:
    return ", ".join(f"{count} ({reason})" for reason, count in Counter(row.reason for row in dropped).items())


def _dataset_names(paths: Sequence[Path]) -> list[str]:
    """Name each data set after its file, with the folder too where files share a name."""
    stems = [path.stem for path in paths]
    names = [f"{path.resolve().parent.name}/{path.stem}" if stems.count(path.stem) > 1 else path.stem for path in paths]
    for name, count in Counter(names).items():
        if count > 1:
            raise AlteronError(f"{count} source files would be the data set {name!r}. Rename one, or give it once.")
    return names


def _read_file(
    path: Path, dataset: str, params: CorpusParams, slices: Sequence[str], qualify_ids: bool
) -> Iterator[tuple[Source, bool]]:
    """Yield each row, and whether it has all its texts."""
    table = read_csv(path)
    columns = find_columns(table, params, slices)
    lines: dict[str, int] = {}
    for line, cells in table.rows:
        texts = [cells[position] for position in columns.texts]
        own_id = cells[columns.id].strip() if columns.id is not None else ""
        if own_id and lines.setdefault(own_id, line) != line:
            raise AlteronError(
                f"{path}: duplicate id {own_id!r} on lines {lines[own_id]} and {line}. "
                "Give each row its own id, or remove the id column."
            )
        # An id made from the content stays the same when other rows come and go.
        input_id = (f"{dataset}:{own_id}" if qualify_ids else own_id) if own_id else hash_value(texts)[:16]
        values = {name: "" if at is None else cells[at].strip() for name, at in columns.slices.items()}
        source = Source(input_id, dataset, label_name(cells[columns.label]), texts[0], "".join(texts[1:]), values)
        yield source, all(map(str.strip, texts))


def _labels(sources: Sequence[Source], dropped: Sequence[Dropped], params: CorpusParams, files: str) -> tuple[str, ...]:
    labels = tuple(sorted({source.label for source in sources}))
    if len(labels) < 2:
        found = f"every usable row is labelled {labels[0]!r}" if labels else "no row is usable"
        lost = f" Rows dropped: {describe_dropped(dropped)}." if dropped else ""
        if any(row.source.label == "-1" for row in dropped):
            lost += ' The label -1 means "unlabelled"; if it is a class, give it another name.'
        raise AlteronError(f"{files}: {found}.{lost} Give examples of at least two classes, or check --label-column.")
    return NLI_LABELS if params.task == "nli" and set(labels) <= set(NLI_LABELS) else labels
