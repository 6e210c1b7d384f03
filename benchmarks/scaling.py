"""How each stage's time and memory grow with the number of sources, with a model that costs next to nothing.

    python benchmarks/scaling.py DATA WORK [--unlabelled]

DATA holds sst2/train.csv. Each stage runs once at each size, as the pipeline runs it, with a cold prediction cache.
With --unlabelled, the sources are traffic, whose labels Alteron does not read.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

PROFILES = ("pr-fast", "release-full")
STAGES = [
    "fingerprint",
    "corpus",
    "snapshot v1",
    *(f"{stage} {profile}" for profile in PROFILES for stage in ("candidate", "search", "diff", "gate")),
]

# Word counts, and a little noise that differs between the versions, so that some outcomes change each way.
LOADER = """
import json, zlib

def load(model_dir, model_version):
    with open(f"{model_dir}/weights.json") as file:
        weights = json.load(file)

    def answer(text):
        noise = zlib.crc32(text.encode()) * (3 if model_version == "v1" else 7) % 1009 / 1009 - 0.5
        total = sum(weights.get(word, 0) for word in text.lower().split()) + noise
        return {"label": "positive" if total > 0 else "negative", "score": 1 - 1 / (2 + abs(total))}

    return lambda texts: [answer(text) for text in texts]
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def read_short(data: Path) -> list[tuple[str, str]]:
    with (data / "sst2" / "train.csv").open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["label"]) for row in csv.DictReader(file) if len(row["text"].split()) <= 12]


def write_project(folder: Path, rows: list[tuple[str, str]], size: int, corpus: dict[str, object]) -> None:
    (folder / "data" / "sources").mkdir(parents=True)
    with (folder / "data" / "sources" / "reviews.csv").open("w", encoding="utf-8", newline="") as file:
        numbered = ((f"{text.rstrip(' .')} ( no {at} ) .", label) for at, (text, label) in enumerate(cycle(rows)))
        csv.writer(file).writerows([("text", "label"), *islice(numbered, size)])

    balance: Counter[str] = Counter()
    for text, label in rows:
        balance.update(dict.fromkeys(text.lower().split(), 1 if label == "positive" else -1))
    weights = {word: max(-1, min(1, count)) for word, count in balance.items() if word.isalpha() and word != "no"}
    for version in "v1", "v2":
        (model := folder / "models" / version).mkdir(parents=True)
        (model / "weights.json").write_text(json.dumps(weights))
        (model / "loader.py").write_text(LOADER)
        (model / "model.yaml").write_text('loader: loader.py:load\nrevision: "1"\n')
    shutil.copy(Path(__file__).parents[1] / "dvc.yaml", folder)
    (folder / "params.yaml").write_text(
        json.dumps({"baseline": "v1", "candidate": "v2", "reference": "v1", "corpus": corpus})
    )


def resident(process: psutil.Process) -> int:
    """Of the process and all below it. Pages that they share count once for each, so this errs on the high side."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in process, *process.children(recursive=True):
            total += each.memory_info().rss
    return total


def run(stage: str, folder: Path) -> Cost:
    name, *arguments = stage.split()
    command = [sys.executable, "-m", f"alteron.stages.{name}", *arguments]
    environment = os.environ | {"ALTERON_CACHE_DIR": str(folder / "caches" / "-".join(stage.split()))}
    log, peak, start = folder / "log.txt", 0, time.perf_counter()
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            peak = max(peak, resident(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
    if process.returncode not in ((0, 1) if name == "gate" else (0,)):
        sys.exit(f"{stage} failed:\n{log.read_text()}")
    return Cost(time.perf_counter() - start, peak / 1e6)


def measure(work: Path, rows: list[tuple[str, str]], size: int, corpus: dict[str, object]) -> dict[str, Cost]:
    with TemporaryDirectory(dir=work) as scratch:
        folder = Path(scratch).resolve()
        write_project(folder, rows, size, corpus)
        costs = {stage: run(stage, folder) for stage in STAGES}
        manifest = json.loads((folder / "data" / "corpus" / "corpus_manifest.json").read_text("utf-8"))
    pairs = sum(relation["n_pairs"] for relation in manifest["relations"].values())
    print(f"{manifest['n_sources']:,} sources give {pairs:,} pairs.", flush=True)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--mr-ids", nargs="+", default=["paper"])
    parser.add_argument("--unlabelled", action="store_true")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    rows = read_short(args.data)
    corpus = {"task": "sentiment", "mr_ids": args.mr_ids, "no_labels": args.unlabelled}
    small, large = (measure(args.work, rows, size, corpus) for size in args.sizes)
    few, many = (f"{size:,}" for size in args.sizes)
    print(f"\n| Stage | Seconds, {few} | Seconds, {many} | Ratio | Peak MB, {few} | Peak MB, {many} |\n|{'---|' * 6}")
    for stage in STAGES:
        first, second = small[stage], large[stage]
        times = f"{first.seconds:.1f} | {second.seconds:.1f} | {second.seconds / first.seconds:.1f}"
        print(f"| {stage} | {times} | {first.megabytes:,.0f} | {second.megabytes:,.0f} |")


if __name__ == "__main__":
    main()
