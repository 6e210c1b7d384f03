"""From source files to a corpus folder."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.config.schema import ENGLISH
from alteron.console import say
from alteron.corpus.generate import GeneratedCorpus, generate
from alteron.corpus.store import REJECTIONS_FILE, Corpus, read_corpus
from alteron.corpus.struck import STRUCK_FILE, StrikeList, read_struck
from alteron.corpus.writing import require_room, write_corpus
from alteron.errors import listing
from alteron.relations.language_check import check_language
from alteron.relations.registry import PROJECT_FOLDER, Registry, Relation, read_registry
from alteron.sources.pool import Data, Pool, describe_dropped, read_sources
from alteron.sources.source import Tokenize
from alteron.task.tasks import TASKS


class CorpusMaker:
    """Reads the data, and writes its corpus into a folder: whole, or as far as a verdict turns out to need it."""

    def __init__(
        self,
        data: Sequence[Data],
        params: CorpusParams,
        slices: Sequence[str],
        folder: Path,
        tokenize: Tokenize | None = None,
        unlabelled: Sequence[Data] = (),
    ) -> None:
        """Read the data, and print any warnings on it.

        `slices` names the data's columns to keep for slicing. With `tokenize`, pairs that it cannot tell apart are
        dropped. `unlabelled` is traffic, as are the files of `data` that `params` names as such.
        """
        registry = read_registry()
        self._relations = list(map(registry.load, registry.select(params.mr_ids, params.task, params.language)))
        require_room(folder, self._relations, params)
        self._struck = read_struck(PROJECT_FOLDER / STRUCK_FILE, registry.entries)
        self._pool = read_sources(data, params, slices, unlabelled)
        self._params, self._folder, self._tokenize = params, folder, tokenize
        for warning in chain(_on_data(self._pool, params, folder), _on_selection(registry, params)):
            say(warning, "yellow")

    def make(self, enough: int | None = None) -> Corpus:
        """Write the corpus, print its counts, and return it. A relation stops once it has `enough` sources."""
        self._generated = self._generate(self._relations, enough)
        corpus = self._write()
        counts = ", ".join(f"{mr_id} {len(pairs):,}" for mr_id, pairs in self._generated.pairs.items())
        labels = _describe_labels(self._pool, self._params)
        title = "Pairs so far" if self._generated.unfinished else "Pairs"
        say(f"Corpus of {len(self._pool.sources):,} sources in {self._folder}. Labels: {labels}. {title}: {counts}.")
        return corpus

    def extend(self, mr_ids: Collection[str], enough: int | None) -> Corpus:
        """Write the corpus again with more pairs of these relations, after those that they have, and return it."""
        say(f"Making more pairs for {listing(sorted(mr_ids), most=6)}.")
        more = self._generate([relation for relation in self._relations if relation.mr_id in mr_ids], enough)
        self._generated = self._generated.updated(more)
        return self._write()

    def _generate(self, relations: Sequence[Relation], enough: int | None) -> GeneratedCorpus:
        generated = generate(self._pool, relations, self._params, self._tokenize, self._struck, self._folder, enough)
        for warning in _on_losses(generated, self._struck):
            say(warning, "yellow")
        return generated

    def _write(self) -> Corpus:
        checked = self._tokenize is not None
        write_corpus(self._folder, self._generated, self._relations, self._params, self._pool, tokenizer_check=checked)
        return read_corpus(self._folder)


def _on_data(pool: Pool, params: CorpusParams, folder: Path) -> Iterator[str]:
    """Yield warnings on rows that were dropped, renamed labels that no row has, and texts in another language."""
    if pool.dropped:
        yield f"Rows dropped: {describe_dropped(pool.dropped)}. See {folder / REJECTIONS_FILE}."
    if pool.idle_renames:
        idle = listing(map(repr, pool.idle_renames))
        yield f"No row is labelled {idle}. The labels are {listing(pool.labels)}. Check --labels."
    if doubt := check_language(pool.sources, params):
        yield doubt


def _describe_labels(pool: Pool, params: CorpusParams) -> str:
    """Return how many sources have each class or, for numbers, the lowest and the highest."""
    task, labels = TASKS[params.task], [source.label for source in pool.sources]
    if task.shape == "number" and (numbers := [float(label) for label in labels if label]):
        return f"from {min(numbers):g} to {max(numbers):g}"
    sizes = Counter(name for label in labels for name in sorted((label and task.classes_in(label)) or ["(none)"]))
    return listing(f"{label} {n:,}" for label, n in sizes.most_common())


def _on_selection(registry: Registry, params: CorpusParams) -> Iterator[str]:
    """Yield warnings on the relations asked for: built-in ones that are replaced, and those for another language."""
    named = set(params.mr_ids)
    for name in params.mr_ids:
        named.update(registry.sets.get(name, ()))
    if replaced := sorted(named & registry.replaced):
        yield f"The project's registry replaces the built-in {listing(replaced)}."
    # The project's own come first, since they are the ones whose absence would surprise.
    entries = sorted(registry.entries.items(), key=lambda item: registry.is_built_in(item[0]))
    asked = [(mr_id, entry) for mr_id, entry in entries if mr_id in named and params.task in entry.tasks]
    # Nobody misses a built-in relation that is only for some other language than English.
    expected = [(mr_id, entry) for mr_id, entry in asked if entry.suits(ENGLISH) or not registry.is_built_in(mr_id)]
    if left_out := [mr_id for mr_id, entry in expected if not entry.suits(params.language)]:
        yield f"Left out, since they are not for the language {params.language}: {listing(left_out, most=6)}."


def _on_losses(generated: GeneratedCorpus, struck: StrikeList) -> Iterator[str]:
    """Yield warnings on pairs lost to a relation's crash or struck out, and on strikes that match no pair."""
    for mr_id, crashes in generated.crashes.items():
        yield f"{crashes[0]} {len(crashes)} of {generated.tallies[mr_id].tried:,} sources got no pair for that reason."
    path = PROJECT_FOLDER / STRUCK_FILE
    counts = {mr_id: tally.steps["struck"] for mr_id, tally in sorted(generated.tallies.items())}
    if removed := [f"{mr_id} {count}" for mr_id, count in counts.items() if count]:
        yield f"Pairs struck out by {path}: {listing(removed)}."
    finished = generated.tallies.keys() - generated.unfinished
    if idle := sorted(each.line for each in struck.of_relations(finished) if each not in generated.strikes):
        yield f"{path}: no pair matches line {listing(map(str, idle))}. Check its text, or remove it."
