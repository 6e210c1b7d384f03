"""A cold snapshot on a CUDA GPU, beside the same machine's CPU. Each way is timed as a whole process.

python benchmarks/accelerator.py MODEL CORPUS WORK
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

from alteron.corpus.store import read_corpus
from alteron.snapshot.store import read_snapshot

WAYS = {
    "CPU": {"CUDA_VISIBLE_DEVICES": ""},
    "GPU": {},
    "GPU, without the tuned path": {"ALTERON_PLAIN_TORCH": "1"},
    "GPU, through Ray": {"ALTERON_EXECUTOR": "ray"},
}
REPEATS = 3


def snapshot(model: Path, corpus: Path, folder: Path, variables: dict[str, str]) -> float:
    """Take a snapshot without the cache, and return its seconds."""
    command = [sys.executable, "-c", "from alteron.cli import main; main()", "snapshot", "baseline", "--no-search"]
    command += [f"--model-dir={model}", "--model-version=v1", f"--corpus-dir={corpus}", f"--output-dir={folder}"]
    start = perf_counter()
    subprocess.run(command, env=os.environ | variables | {"ALTERON_CACHE_MB": "0"}, check=True)
    return perf_counter() - start


def answers(folder: Path, corpus: Path) -> list[tuple[str, float]]:
    """Return the label and score of every follow-up in a snapshot."""
    pairs = read_snapshot(folder, read_corpus(corpus)).results.pairs
    return [(row.followup_prediction, row.followup_score or 0) for mr_id in sorted(pairs) for row in pairs[mr_id]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "model", "corpus", "work":
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    print("| Run on | Seconds | Labels that differ from the CPU's | Largest gap in a score |\n|---|--:|--:|--:|")
    for at, (way, variables) in enumerate(WAYS.items()):
        seconds = median(snapshot(args.model, args.corpus, args.work / str(at), variables) for _ in range(REPEATS))
        both = list(zip(answers(args.work / "0", args.corpus), answers(args.work / str(at), args.corpus), strict=True))
        differing, gap = sum(cpu[0] != ours[0] for cpu, ours in both), max(abs(cpu[1] - ours[1]) for cpu, ours in both)
        print(f"| {way} | {seconds:.1f} | {differing} of {len(both):,} | {gap:.0e} |", flush=True)


if __name__ == "__main__":
    main()
