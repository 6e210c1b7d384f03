"""Everything that a relation makes of one source, over many seeds."""

from alteron.config.params import CorpusParams
from alteron.corpus.generate import generate
from alteron.corpus.registry import read_registry
from alteron.sources.pool import Pool
from alteron.sources.source import Source


def variants(mr_id, *texts, seeds=30):
    """The follow-ups of each variant: strings, or (premise, hypothesis) tuples."""
    task = "nli" if len(texts) == 2 else "sentiment"
    pool = Pool([Source("1", "test", "positive", *texts)], [], ("positive",))
    relations = [read_registry().load(mr_id)]
    found = {}
    for seed in range(seeds):
        for pair in generate(pool, relations, CorpusParams(task=task, seed=seed)).pairs[mr_id]:
            found.setdefault(pair.variant, set()).add(pair.followup if task == "nli" else pair.followup_text)
    return found


def possible(mr_id, *texts, seeds=30):
    return set().union(*variants(mr_id, *texts, seeds=seeds).values())
