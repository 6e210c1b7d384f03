"""From source files to a corpus folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
from alteron.relations.registry import PROJECT_FOLDER, Registry, read_registry
from alteron.sources.pool import Data, Pool, describe_dropped, read_sources
from alteron.sources.source import Tokenize
from alteron.task.tasks import TASKS


def make_corpus(
    data: Sequence[Data],
    params: CorpusParams,
    slices: Sequence[str],
    folder: Path,
    tokenize: Tokenize | None = None,
    unlabelled: Sequence[Data] = (),
) -> Corpus:
    """Apply the chosen relations to the data, write the corpus into `folder`, and return it as read back.

    Warnings and counts are printed. `slices` names the data's columns to keep for slicing. With `tokenize`, pairs that
    it cannot tell apart are dropped. `unlabelled` is traffic, as are the files of `data` that `params` names as such.
    """
    registry = read_registry()
    relations = [registry.load(mr_id) for mr_id in registry.select(params.mr_ids, params.task, params.language)]
    require_room(folder, relations, params)
    struck = read_struck(PROJECT_FOLDER / STRUCK_FILE, registry.entries)
    pool = read_sources(data, params, slices, unlabelled)
    if pool.dropped:
        say(f"Rows dropped: {describe_dropped(pool.dropped)}. See {folder / REJECTIONS_FILE}.", "yellow")
    if pool.idle_renames:
        idle = listing(map(repr, pool.idle_renames))
        say(f"No row is labelled {idle}. The labels are {listing(pool.labels)}. Check --labels.", "yellow")
    if doubt := check_language(pool.sources, params):
        say(doubt, "yellow")
    generated = generate(pool, relations, params, tokenize, struck, near=folder)
    write_corpus(folder, generated, relations, params, pool, tokenizer_check=tokenize is not None)
    for warning in chain(_on_selection(registry, params), _on_losses(generated, struck)):
        say(warning, "yellow")
    counts = ", ".join(f"{mr_id} {len(pairs):,}" for mr_id, pairs in generated.pairs.items())
    labels = _describe_labels(pool, params)
    say(f"Corpus of {len(pool.sources):,} sources in {folder}. Labels: {labels}. Pairs: {counts}.")
    return read_corpus(folder)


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
    for crashes in generated.crashes.values():
        yield f"{crashes[0]} {len(crashes)} of {len(generated.sources):,} sources got no pair for that reason."
    path = PROJECT_FOLDER / STRUCK_FILE
    counts = {mr_id: tally.steps["struck"] for mr_id, tally in sorted(generated.tallies.items())}
    if removed := [f"{mr_id} {count}" for mr_id, count in counts.items() if count]:
        yield f"Pairs struck out by {path}: {listing(removed)}."
    if idle := sorted(each.line for each in struck.of_relations(generated.pairs) if each not in generated.strikes):
        yield f"{path}: no pair matches line {listing(map(str, idle))}. Check its text, or remove it."
