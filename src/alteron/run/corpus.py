"""From source files to a corpus folder."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.corpus.generate import generate
from alteron.corpus.registry import read_registry
from alteron.corpus.store import REJECTIONS_FILE, Corpus, read_corpus, write_corpus
from alteron.errors import listing
from alteron.models.model import load_tokenizer
from alteron.models.spec import ModelSpec
from alteron.sources.pool import describe_dropped, read_sources


def make_corpus(
    paths: Sequence[Path], params: CorpusParams, slices: Sequence[str], folder: Path, tokenizer: ModelSpec | None = None
) -> Corpus:
    registry = read_registry()
    relations = [registry.load(mr_id) for mr_id in registry.select(params.mr_ids, params.task)]
    pool = read_sources(paths, params, slices)
    if pool.dropped:
        say(f"Rows dropped: {describe_dropped(pool.dropped)}. See {folder / REJECTIONS_FILE}.", "yellow")
    generated = generate(pool, relations, params, load_tokenizer(tokenizer) if tokenizer else None)
    write_corpus(folder, generated, relations, params, pool, tokenizer_check=tokenizer is not None)
    counts = ", ".join(f"{mr_id} {len(pairs):,}" for mr_id, pairs in generated.pairs.items())
    classes = listing(f"{label} {n:,}" for label, n in Counter(source.label for source in pool.sources).most_common())
    say(f"Corpus of {len(pool.sources):,} sources in {folder}. Labels: {classes}. Pairs: {counts}.")
    return read_corpus(folder)
