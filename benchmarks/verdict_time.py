"""The time to a `pr-fast` verdict on all of SNLI's eval file, beside plain transformers on the whole corpus.

python benchmarks/verdict_time.py DATA WORK
"""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import median

import torch

from alteron.models.recognise import from_text
from alteron.run.snapshot import snapshot_whole
from alteron.snapshot.store import SnapshotManifest
from plain import REPEATS, Baseline, empty_cache, paper_corpus, seconds

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
_SHARES = 120  # each repeat of the baseline runs one


def save_harmless(baseline: Baseline, folder: Path) -> None:
    """Every linear layer's weights are rounded to 8 bits, as a smaller export would hold them."""
    for layer in baseline.model.modules():
        if isinstance(layer, torch.nn.Linear):
            step = layer.weight.data.abs().amax(dim=1, keepdim=True) / 127
            layer.weight.data = (layer.weight.data / step).round() * step
    baseline.model.save_pretrained(folder)
    baseline.tokenizer.save_pretrained(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds snli/eval.csv")
    parser.add_argument("work", type=Path, help="keeps the baseline's snapshot, which takes longest, for the next run")
    args = parser.parse_args()
    work = args.work.resolve()
    corpus = paper_corpus(args.data / "snli" / "eval.csv", "nli", None, work / "corpus")
    stored = work / f"baseline-{corpus.sha256[:12]}"
    if not (stored / SnapshotManifest.file_name).exists():
        empty_cache(work)
        snapshot_whole(from_text(MODEL), corpus, stored)
    baseline = Baseline(MODEL, corpus)
    save_harmless(baseline, work / "candidate")

    command = [str(Path(sys.executable).with_name("alteron-ci")), "--corpus-dir", "corpus", "--output-dir", "report"]
    command += [
        "--baseline-snapshot-dir",
        stored.name,
        "--candidate-model-dir",
        "candidate",
        "--candidate-version",
        "v2",
    ]
    times = []
    for _ in range(REPEATS):
        baseline.run_share(_SHARES)
        empty_cache(work)
        times.append(seconds(lambda: subprocess.run(command, cwd=work, stdout=subprocess.DEVNULL, check=True)))
    ours = median(times)
    print(f"snli: {len(corpus.sources):,} rows, {len(baseline.pairs):,} pairs")
    print(f"  passed in {ours:.1f} s ({min(times):.1f} to {max(times):.1f}), start-up and loading included")
    print(f"  {baseline.seconds / ours:.1f} times the baseline ({baseline.seconds:.0f} s, from 1 batch in {_SHARES})")


if __name__ == "__main__":
    main()
