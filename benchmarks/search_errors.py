"""How often does the search block a model that is as good as its baseline, and how many tokens does it add?

Each model is a real TF-IDF classifier, trained on its own random half of the training rows, so any two are
exchangeable. Every pair is gated by `pr-fast` on the same random sample of the evaluation rows.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice, permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from alteron.compare.findings import Finding, Verdict
from alteron.compare.verdict import compare
from alteron.config.params import corpus_params
from alteron.config.policy import Config, resolve_policy
from alteron.corpus.store import Corpus
from alteron.models.loading import start_model
from alteron.models.spec import ModelSpec
from alteron.run.check import compare_models
from alteron.run.corpus import CorpusMaker
from alteron.run.policy import comparison_for
from alteron.run.recording import record_sample, start_recording
from alteron.run.search import search_both
from alteron.task.metrics import SUBGROUP

TASKS = {"sst2": "sentiment", "agnews": "topic", "imdb": "sentiment"}
TOKENIZER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ROWS = 1500
PARTS = "search", "subgroups", "collapse", "relations", "accuracy", "any"
POLICY = resolve_policy(Config(), "pr-fast")


def read(data: Path, name: str, part: str) -> pd.DataFrame:
    """Return the texts and labels of one part of a data set."""
    return pd.read_csv(data / name / f"{part}.csv", keep_default_na=False)[["text", "label"]]


def train(rows: pd.DataFrame, seed: int) -> Any:
    """Return a classifier that was trained on a random half of the rows."""
    half = rows.sample(frac=0.5, random_state=seed)
    return make_pipeline(TfidfVectorizer(), LogisticRegression(C=4, solver="saga", tol=0.01, random_state=seed)).fit(
        half["text"], half["label"]
    )


def corpus_of(data: Path, name: str, folder: Path) -> Corpus:
    """Return the corpus of the default relations on a sample of a data set's evaluation rows."""
    rows = read(data, name, "eval")
    sample = rows.sample(min(ROWS, len(rows)), random_state=0)
    return CorpusMaker([sample], corpus_params("benchmark", task=TASKS[name]), (), folder / name).make()


def blocks(data: Path, name: str, corpus: Corpus, runs: int) -> Iterator[set[str]]:
    """Yield, for each of so many ordered pairs of exchangeable models, which parts of the verdict blocked."""
    rows, comparison = read(data, name, "train"), comparison_for("", corpus, POLICY)
    n_models = next(n for n in range(2, runs + 2) if n * (n - 1) >= runs)
    with ExitStack() as stack:
        specs = (ModelSpec(str(seed), live=train(rows, seed), live_name=str(seed)) for seed in range(n_models))
        recorders = [start_recording(stack.enter_context(start_model(spec, corpus.task)), corpus) for spec in specs]
        pairs = list(permutations(recorders, 2))
        Random(0).shuffle(pairs)
        for old, new in islice(pairs, runs):
            record_sample(old, new, comparison)
            verdict = compare(old.results, new.results, comparison, None, search_both(old, new, comparison, ()).results)
            blocked = [row for row in verdict.findings if row.status == "blocked"]
            yield {_part(row, verdict) for row in blocked} | ({"any"} if blocked else set())


def _part(row: Finding, verdict: Verdict) -> str:
    if row in verdict.search:
        return "search"
    if row in verdict.relations:
        return "relations" if row.severity == "hard-fail" else "collapse"
    return "subgroups" if row.measure == SUBGROUP else "accuracy"


def tokens(data: Path, name: str, corpus: Corpus, folder: Path) -> list[int]:
    """Return how many tokens `pr-fast` gives two exchangeable models, without the search and with it."""
    from transformers import AutoTokenizer

    tokenizer, rows = AutoTokenizer.from_pretrained(TOKENIZER), read(data, name, "train")
    models = [train(rows, seed) for seed in (0, 1)]
    totals: list[int] = []

    def counting(model: Any) -> Callable[[list[str]], list[dict[str, float]]]:
        def predict(texts: list[str]) -> list[dict[str, float]]:
            totals[-1] += sum(map(len, tokenizer(texts, truncation=True)["input_ids"]))
            return [dict(zip(map(str, model.classes_), row, strict=True)) for row in model.predict_proba(texts)]

        return predict

    for policy in POLICY.without_search(), POLICY:
        totals.append(0)
        old, new = (ModelSpec(str(at), live=counting(model), live_name=str(at)) for at, model in enumerate(models))
        with start_model(old, corpus.task) as started_old, start_model(new, corpus.task) as started_new:
            compare_models(started_old, started_new, corpus, policy, folder / "reports")
    return totals


def main() -> None:
    """Print a row for each data set: the runs that blocked, or the tokens."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["blocks", "tokens"])
    parser.add_argument("sets", nargs="+", choices=TASKS)
    parser.add_argument("--runs", type=int, default=500, help="for each data set")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for name in args.sets:
            corpus = corpus_of(args.data, name, Path(scratch))
            if args.part == "tokens":
                without, with_search = tokens(args.data, name, corpus, Path(scratch))
                print(f"| {name} | {without:,} | {with_search:,} | {with_search / without - 1:+.0%} |", flush=True)
            else:
                counts = Counter(part for found in blocks(args.data, name, corpus, args.runs) for part in found)
                cells = (str(counts[part]) for part in PARTS)
                print(f"| {name} | {args.runs} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
