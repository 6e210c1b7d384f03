"""What a model's own process costs: a cold snapshot from its files, against one of the same model held live."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from alteron.corpus.store import read_corpus
from alteron.models.backends import huggingface
from alteron.models.recognise import from_text
from alteron.models.spec import ModelSpec
from alteron.run.snapshot import snapshot_whole

HUB_ID = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ROWS, REPEATS = 300, 6


def snapshot(way: str, work: Path) -> None:
    spec = from_text(HUB_ID)
    if way == "live":
        from transformers import AutoModelForSequenceClassification

        pair = AutoModelForSequenceClassification.from_pretrained(HUB_ID), huggingface.load_tokenizer(HUB_ID, None)
        spec = ModelSpec("live", live=pair, live_name="live")
    snapshot_whole(spec, read_corpus(work / "corpus"), work / way)


def measure(data: Path, work: Path) -> None:
    """Time each way in a new process, so that starting, importing, loading and ending all count.

    A shared machine's speed drifts by more than the cost in question. So the two ways run at the same time, on a core
    each, and swap cores at each repeat.
    """
    from plain import paper_corpus, seconds

    def timed(way: str, core: int) -> float:
        command = ["taskset", "--cpu-list", str(core), sys.executable, __file__, str(data), str(work), "--only", way]
        cold = os.environ | {"ALTERON_CACHE_DIR": mkdtemp(prefix="cache-", dir=work), "OMP_NUM_THREADS": "1"}
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True, env=cold))

    paper_corpus(data / "sst2/eval.csv", "sentiment", ROWS, work / "corpus")
    cores, ratios = sorted(os.sched_getaffinity(0))[:2], []
    for _ in range(REPEATS):
        with ThreadPoolExecutor() as pool:
            live, worker = pool.map(timed, ["live", "worker"], cores)
        print(f"live {live:.1f} s, in its own process {worker:.1f} s: {worker / live:.3f}", flush=True)
        ratios.append(worker / live)
        cores.reverse()
    print(f"In its own process it takes {median(ratios):.3f} times as long.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sst2/eval.csv")
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=["live", "worker"], help="take one snapshot, and time nothing")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    if args.only:
        snapshot(args.only, args.work)
    else:
        measure(args.data, args.work)


if __name__ == "__main__":
    main()
