"""Run one relation through the real generator, for tests written as tables of sentences in and out."""

from functools import lru_cache
from unittest.mock import patch

from alteron.config.params import CorpusParams
from alteron.corpus import chunk
from alteron.corpus.generate import generate
from alteron.relations.parsing import parse
from alteron.relations.registry import read_registry
from alteron.sources.pool import Pool
from alteron.sources.source import Source

REGISTRY = read_registry()


@lru_cache(maxsize=1000)
def _parsed(texts, entities):
    """A sentence is tried under many seeds and relations, and spaCy takes longer than any of them."""
    return list(parse([texts], entities))


def run_relation(mr_id, *texts, label="positive", seed=42, language="en"):
    task = "nli" if len(texts) == 2 else "sentiment"
    pool = Pool([Source("1", "test", label, *texts)], [], (label,))
    with patch.object(chunk, "parse", lambda inputs, entities, _: _parsed(*inputs, entities)):
        generated = generate(pool, [REGISTRY.load(mr_id)], CorpusParams(task=task, seed=seed, language=language))
    assert not generated.crashes
    return generated


def followups(mr_id, *texts, **options):
    """Each variant's follow-up: a string, or a (premise, hypothesis) tuple."""
    pairs = run_relation(mr_id, *texts, **options).pairs[mr_id]
    return [pair.followup if len(texts) == 2 else pair.followup_text for pair in pairs]


def skip_reason(mr_id, *texts, **options):
    """Why the source got no pair. Fails if it got one."""
    generated = run_relation(mr_id, *texts, **options)
    assert not generated.pairs[mr_id], generated.pairs[mr_id][0].followup
    return next(generated.iter_rejections()).reason


def variants(mr_id, *texts, seeds=30, language="en"):
    """Each variant's follow-ups over many seeds."""
    found = {}
    for seed in range(seeds):
        for pair in run_relation(mr_id, *texts, seed=seed, language=language).pairs[mr_id]:
            found.setdefault(pair.variant, set()).add(pair.followup if len(texts) == 2 else pair.followup_text)
    return found


def possible(mr_id, *texts, seeds=30, language="en"):
    return set().union(*variants(mr_id, *texts, seeds=seeds, language=language).values())
