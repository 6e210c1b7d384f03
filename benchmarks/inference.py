"""A cold snapshot, beside plain transformers, `transformers.pipeline`, LangTest and the machine's peak.

python benchmarks/inference.py DATA WORK [--langtest PYTHON]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import pandas as pd
import torch
import transformers

from alteron.corpus.store import Corpus
from alteron.snapshot.store import read_snapshot
from plain import REPEATS, Baseline, empty_cache, paper_corpus, seconds

UNCASED, CASED = "distilbert/distilbert-base-uncased-finetuned-sst-2-english", "distilbert/distilbert-base-cased"
CASES = {"sst2-uncased": ("sst2", 1000), "sst2-cased": ("sst2", 1000), "imdb-uncased": ("imdb", 30)}
_SHARES = 6  # each repeat of the baseline runs one
_PIPED, _LANGTEST_ROWS = 100, 40  # a repeat


def saved_model(name: str, folder: Path) -> str:
    """Save a hub model in a folder. If it has no head, it gets a random one, which takes as long to run."""
    torch.manual_seed(0)
    names = {0: "negative", 1: "positive"}
    transformers.AutoModelForSequenceClassification.from_pretrained(name, id2label=names).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return str(folder)


def cold_snapshot(location: str, corpus_dir: Path, work: Path) -> float:
    """Return the seconds that the command takes as a whole process, on the baseline's inputs, with an empty cache."""
    empty_cache(work)
    command: list[str | Path] = [Path(sys.executable).with_name("alteron"), "snapshot", "baseline", "--no-search"]
    command += ["--model-dir", location, "--model-version", "v1", "--corpus-dir", corpus_dir]
    return seconds(lambda: subprocess.run([*command, "--output-dir", work / "snapshot"], check=True))


@torch.inference_mode()
def peak() -> float:
    """The best rate, in operations a second, of either library's matrix product on this model's largest matrix."""
    rows, weight, bias = torch.randn(4096, 768), torch.randn(3072, 768), torch.randn(3072)
    laid_out = torch.ops.mkldnn._reorder_linear_weight(weight, len(rows))
    products = [
        lambda: torch.nn.functional.linear(rows, weight, bias),
        lambda: torch.ops.mkldnn._linear_pointwise(rows, laid_out, bias, "none", [], ""),
    ]
    return 2 * len(rows) * weight.numel() / min(seconds(product) for product in products for _ in range(8))


def operations(baseline: Baseline, corpus: Corpus) -> int:
    """In the linear layers that the tuned path really runs: distinct sequences, and one position of the last layer."""
    texts = [*(source.text for source in corpus.sources), *(pair.followup_text for pair in baseline.pairs)]
    distinct = set(map(tuple, baseline.tokenizer(texts, truncation=True)["input_ids"]))
    config = baseline.model.config
    a_layer = 2 * config.dim * (4 * config.dim + 2 * config.hidden_dim)
    return int(a_layer * ((config.n_layers - 1) * sum(map(len, distinct)) + len(distinct)))


def piped(baseline: Baseline, repeat: int) -> float:
    """Pairs a second."""
    classify: Any = transformers.pipeline("text-classification", baseline.model, tokenizer=baseline.tokenizer)
    pairs = Random(repeat).sample(baseline.pairs, _PIPED)
    return _PIPED / seconds(lambda: [classify([pair.source_text, pair.followup_text]) for pair in pairs])


def langtest(python: Path, corpus: Corpus, work: Path) -> float:
    """Pairs a second."""
    rows = [(source.text, str([str(source.label).upper()])) for source in corpus.sources[: REPEATS * _LANGTEST_ROWS]]
    files = [work / f"langtest-{at}.csv" for at in range(REPEATS)]
    for at, file in enumerate(files):
        pd.DataFrame(rows[at::REPEATS], columns=["text", "label"]).to_csv(file, index=False)
    command = [python, Path(__file__).with_name("langtest_rate.py"), UNCASED, *files]
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True)
    return float(median(json.loads(done.stdout.splitlines()[-1])))


def largest_gap(baseline: Baseline, corpus: Corpus, work: Path) -> float:
    results = read_snapshot(work / "snapshot", corpus).results
    rows = [row for mr_id in corpus.manifest.relations for row in results.pairs[mr_id]]
    both = (
        (baseline.scores.get(pair.followup), row.followup_score) for pair, row in zip(baseline.pairs, rows, strict=True)
    )
    return max(abs(plain - ours) for plain, ours in both if plain and ours)


def measure(case: str, data: Path, work: Path, langtest_python: Path | None) -> None:
    name, rows = CASES[case]
    location = saved_model(CASED if case.endswith("-cased") else UNCASED, work / case)
    corpus = paper_corpus(data / name / "eval.csv", "sentiment", rows, work / name)
    baseline, with_peers = Baseline(location, corpus), case == "sst2-uncased"
    times, peaks, pipes = [], [], []
    for repeat in range(REPEATS):
        baseline.run_share(_SHARES)
        times.append(cold_snapshot(location, work / name, work))
        peaks.append(peak())
        pipes += [piped(baseline, repeat)] if with_peers else []
    ours = median(times)
    rate, share = len(baseline.pairs) / ours, operations(baseline, corpus) / ours / median(peaks)
    print(f"{case}: {rows:,} rows, {len(baseline.pairs):,} pairs, {ours:.1f} s ({min(times):.1f} to {max(times):.1f})")
    print(f"  {baseline.seconds / ours:.2f} times the baseline ({baseline.seconds:.0f} s)")
    print(f"  {share:.0%} of the peak ({median(peaks) / 1e9:.0f} GFLOP/s)")
    print(f"  scores within {largest_gap(baseline, corpus, work):.1e} of the baseline's, rounding included", flush=True)
    if with_peers:
        print(f"  {rate / median(pipes):.1f} times transformers.pipeline ({median(pipes):.1f} pairs a second)")
    if with_peers and langtest_python:
        theirs = langtest(langtest_python, corpus, work)
        print(f"  {rate / theirs:.1f} times LangTest ({theirs:.1f} pairs a second)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sst2/eval.csv and imdb/eval.csv")
    parser.add_argument("work", type=Path)
    parser.add_argument("--langtest", type=Path, metavar="PYTHON", help="of an environment that has LangTest")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    transformers.logging.set_verbosity_error()
    for case in args.cases:
        measure(case, args.data, args.work, args.langtest)


if __name__ == "__main__":
    main()
