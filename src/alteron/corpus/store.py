"""A corpus on disk."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from alteron.corpus.records import Pair, RelationInfo
from alteron.errors import AlteronError
from alteron.sources.source import Source
from alteron.storage.folders import Manifest
from alteron.storage.hashing import hash_file
from alteron.storage.tables import TableReader, read_columns, read_table
from alteron.task.tasks import TASKS, Task, TaskName

SOURCES_FILE = "sources.csv"
MUST_PASS_FILE = "must_pass.csv"
REJECTIONS_FILE = "rejection_log.csv"
REVIEW_SAMPLE = 25  # pairs a relation


class CorpusManifest(Manifest):
    """Holds no library version: an upgrade that leaves every pair as it was must leave stored snapshots valid."""

    file_name = "corpus_manifest.json"
    remedy = "Make the corpus with `alteron corpus generate` or `dvc repro`."

    task: TaskName
    language: str
    seed: int
    tokenizer_check: bool
    labels: tuple[str, ...]
    renamed: dict[str, str]
    n_sources: int
    relations: dict[str, RelationInfo]


@dataclass(frozen=True)
class Corpus:
    """A verified corpus. Pairs are read one relation at a time, since together they can outgrow memory."""

    folder: Path
    manifest: CorpusManifest
    sha256: str
    """The manifest's hash, which covers every file, since the manifest holds their hashes."""
    sources: Sequence[Source]
    must_pass: Sequence[Source]

    @property
    def task(self) -> Task:
        """The task that the corpus was made for."""
        return TASKS[self.manifest.task]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Of the sources, by id."""
        return {source.input_id: at for at, source in enumerate(self.sources)}

    @cached_property
    def _reader(self) -> TableReader[Pair]:
        return TableReader(Pair, shared=("mr_id", "input_id", "source_label", "variant"))

    def pairs(self, mr_id: str) -> list[Pair]:
        return list(self.iter_pairs(mr_id))

    def iter_pairs(self, mr_id: str) -> Iterator[Pair]:
        """Each pair is checked as it is read, and their number at the end."""
        path, info, known = self.folder / f"{mr_id}.csv", self.manifest.relations[mr_id], self.positions
        miscounted = AlteronError(f"{path}: its rows are not those that the manifest counts. {CorpusManifest.remedy}")
        keys: set[tuple[str, str]] = set()
        paired: set[str] = set()
        for pair in self._reader.rows(path):
            if (key := (pair.input_id, pair.variant)) in keys:
                raise AlteronError(f"{path}: duplicate id {pair.input_id!r}. {CorpusManifest.remedy}")
            keys.add(key)
            paired.add(pair.input_id)
            if pair.input_id not in known or len(paired) > info.n_sources:
                raise miscounted
            yield pair
        if (len(keys), len(paired)) != (info.n_pairs, info.n_sources):
            raise miscounted

    def pair_keys(self, mr_id: str) -> Iterator[tuple[str, ...]]:
        """Each pair's input id, variant and label, at a fraction of the cost of the pair."""
        return read_columns(self.folder / f"{mr_id}.csv", "input_id", "variant", "source_label")

    def skip_reasons(self) -> dict[str, dict[str, int]]:
        """By relation, how often each reason cost a pair, commonest first."""
        reasons: defaultdict[str, dict[str, int]] = defaultdict(dict)
        counts = Counter(read_columns(self.folder / REJECTIONS_FILE, "mr_id", "reason"))
        for (mr_id, reason), count in counts.most_common():
            reasons[mr_id][reason] = count
        return dict(reasons)


def refuse_duplicates(path: Path, keys: Iterable[tuple[Hashable, ...]], remedy: str) -> None:
    """Each key starts with an input id."""
    for key, count in Counter(keys).items():
        if count > 1:
            raise AlteronError(f"{path}: duplicate id {key[0]!r}. {remedy}")


def read_corpus(folder: Path) -> Corpus:
    manifest = CorpusManifest.read(folder)
    manifest.verify(folder, [SOURCES_FILE, *(f"{mr_id}.csv" for mr_id in manifest.relations)])
    path = folder / SOURCES_FILE
    sources = read_table(path, Source)
    refuse_duplicates(path, ((source.input_id,) for source in sources), manifest.remedy)
    if len(sources) != manifest.n_sources:
        raise AlteronError(
            f"{path}: {len(sources)} rows, but the manifest counts {manifest.n_sources}. {manifest.remedy}"
        )
    must_pass = read_table(folder / MUST_PASS_FILE, Source) if MUST_PASS_FILE in manifest.files else []
    return Corpus(folder, manifest, hash_file(folder / manifest.file_name), sources, must_pass)
