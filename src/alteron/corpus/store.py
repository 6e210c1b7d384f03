"""Reading a corpus folder, and checking it against its manifest."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from alteron.corpus.records import Pair, RelationInfo
from alteron.errors import AlteronError
from alteron.sources.duplicates import first_of_each
from alteron.sources.source import Source, TrafficLabel, task_of
from alteron.storage.folders import Manifest
from alteron.storage.hashing import hash_file
from alteron.storage.tables import TableReader, read_columns, read_table
from alteron.task.tasks import Task, TaskName

SOURCES_FILE = "sources.csv"
MUST_PASS_FILE = "must_pass.csv"
TRAFFIC_LABELS_FILE = "traffic_labels.csv"
REJECTIONS_FILE = "rejection_log.csv"
REVIEW_SAMPLE = 25  # pairs a relation


class CorpusManifest(Manifest):
    """The contents of corpus_manifest.json: how a corpus was made, its counts, and the hash of each of its files.

    It holds no library version: an upgrade that leaves every pair as it was must leave stored snapshots valid.
    """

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
    """A corpus folder whose hashes have been verified, with its sources in memory.

    Pairs are read one relation at a time, since together they can outgrow memory.
    """

    folder: Path
    manifest: CorpusManifest
    sha256: str
    """The manifest's hash, which covers every file, since the manifest holds their hashes."""
    sources: Sequence[Source]
    must_pass: Sequence[Source]

    @property
    def task(self) -> Task:
        """The task that the corpus was made for. Where that may take one text or two, the sources decide."""
        return task_of(self.manifest.task, self.sources)

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each source's index in `sources`, by its input id."""
        return {source.input_id: at for at, source in enumerate(self.sources)}

    @cached_property
    def firsts(self) -> list[bool]:
        """For each source, whether it is not a near-duplicate of an earlier one."""
        return first_of_each(self.sources)

    @cached_property
    def traffic_labels(self) -> dict[str, str]:
        """What was filled into to_label.csv, by input id."""
        if TRAFFIC_LABELS_FILE not in self.manifest.files:
            return {}
        return {row.input_id: row.label for row in read_table(self.folder / TRAFFIC_LABELS_FILE, TrafficLabel)}

    @cached_property
    def _reader(self) -> TableReader[Pair]:
        return TableReader(Pair, shared=("mr_id", "input_id", "source_label", "variant"))

    def pairs(self, mr_id: str) -> list[Pair]:
        """Return all of one relation's pairs as a list, read from its file and checked as by `iter_pairs`."""
        return list(self.iter_pairs(mr_id))

    def iter_pairs(self, mr_id: str) -> Iterator[Pair]:
        """Yield one relation's pairs from its file, in order.

        Fails at a pair that is repeated or has an unknown source, and if the counts are not those of the manifest.
        """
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
        """Yield the input id, variant and source label of each of a relation's pairs, quickly and unchecked."""
        return read_columns(self.folder / f"{mr_id}.csv", "input_id", "variant", "source_label")

    def skip_reasons(self) -> dict[str, dict[str, int]]:
        """Return, by relation, how often each reason is in the rejection log, commonest first.

        Rows that never became sources are under "".
        """
        reasons: defaultdict[str, dict[str, int]] = defaultdict(dict)
        counts = Counter(read_columns(self.folder / REJECTIONS_FILE, "mr_id", "reason"))
        for (mr_id, reason), count in counts.most_common():
            reasons[mr_id][reason] = count
        return dict(reasons)


def refuse_duplicates(path: Path, keys: Iterable[tuple[Hashable, ...]], remedy: str) -> None:
    """Fail if a key occurs twice in the file at `path`. The error names the key's first item, an input id."""
    for key, count in Counter(keys).items():
        if count > 1:
            raise AlteronError(f"{path}: duplicate id {key[0]!r}. {remedy}")


def read_corpus(folder: Path) -> Corpus:
    """Return the corpus in a folder. Fails if a file is missing or edited, or sources are repeated or miscounted."""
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
