"""A snapshot on a Ray cluster of two nodes, one of which is lost midway, beside the same snapshot in one process.

    sudo python benchmarks/ray_nodes.py WORK

Each node has one CPU and its own network namespace. A virtual cable joins the two, and nothing else can be reached
from either. The model mostly waits, so that the seconds show what the loss costs. This needs Linux and `ip`.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

HEAD, OTHER = "alteron-head", "alteron-other"
ADDRESSES = {HEAD: "10.77.0.1", OTHER: "10.77.0.2"}
CLUSTER = f"{ADDRESSES[HEAD]}:6379"
REVIEWS = Path(__file__).resolve().parents[1] / "data/sources/reviews.csv"
_BATCHES_BEFORE_LOSS = 5
LOADER = """
import os, subprocess, time
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

def load():
    analyser = SentimentIntensityAnalyzer()
    node = subprocess.run(["ip", "netns", "identify"], capture_output=True, text=True).stdout

    def predict(texts):
        time.sleep(0.02 * len(texts))
        if "RAY_RAYLET_PID" in os.environ:
            with open("../batches.log", "a") as log:
                log.write(node)
        moods = (analyser.polarity_scores(text)["compound"] for text in texts)
        return [{"label": "positive" if mood > 0 else "negative", "score": (1 + abs(mood)) / 2} for mood in moods]

    return predict
"""


def run(line: str) -> str:
    return subprocess.run(line.split(), check=True, stdout=subprocess.PIPE, text=True).stdout


def kill_node(node: str = OTHER) -> None:
    for pid in run(f"ip netns pids {node}").split():
        with suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGKILL)


def cut_cable() -> None:
    run(f"ip -n {OTHER} link set cable down")


LOSSES: dict[str, Callable[[], None]] = {"none": lambda: None, "killed": kill_node, "unplugged": cut_cable}


@contextmanager
def two_nodes() -> Iterator[None]:
    """Start a cluster in two new network namespaces, and remove them and all that runs in them at the end."""
    with TemporaryDirectory(dir="/tmp") as logs:  # the path of a Unix socket must be short
        for node in ADDRESSES:
            run(f"ip netns add {node}")
        try:
            run(f"ip link add cable netns {HEAD} type veth peer name cable netns {OTHER}")
            for node, address in ADDRESSES.items():
                for step in f"address add {address}/24 dev cable", "link set cable up", "link set lo up":
                    run(f"ip -n {node} {step}")
            head = f"--head --include-dashboard false --disable-usage-stats --temp-dir {logs}"
            for node, role in (HEAD, head), (OTHER, f"--address {CLUSTER}"):
                flags = f"{role} --node-ip-address {ADDRESSES[node]} --num-cpus 1 --object-store-memory 100000000"
                run(f"ip netns exec {node} ray start {flags}")
            yield
        finally:
            for node in ADDRESSES:
                kill_node(node)
                run(f"ip netns delete {node}")


def batches() -> Counter[str]:
    return Counter(Path("../batches.log").read_text().split())


def snapshot(folder: str) -> str:
    model = "--model-loader model.py:load --model-version v1"
    return f"alteron snapshot baseline --no-search {model} --corpus-dir corpus --output-dir {folder}"


def answers(folder: str) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in Path(folder).glob("*.csv")}


def measure(loss: str) -> bool:
    """Print a row of the table, and tell whether the cluster gave the answers of one process."""
    Path("../batches.log").write_text("")
    with two_nodes():
        start = time.perf_counter()
        line = f"ip netns exec {HEAD} {snapshot(loss)} --executor ray --ray-address {CLUSTER}"
        with subprocess.Popen(line.split(), stdout=sys.stderr) as driver:
            while driver.poll() is None and batches()[OTHER] < _BATCHES_BEFORE_LOSS:
                time.sleep(0.1)
            LOSSES[loss]()
        seconds = time.perf_counter() - start
    same, ran = driver.returncode == 0 and answers(loss) == answers("local"), batches()
    print(f"| {loss} | {ran[HEAD]} | {ran[OTHER]} | {seconds:.0f} | {'yes' if same else 'NO'} |", flush=True)
    return same and ran[OTHER] >= _BATCHES_BEFORE_LOSS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--losses", nargs="+", choices=LOSSES, default=list(LOSSES))
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ |= {"ALTERON_CACHE_MB": "0", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(16).hex()}
    with TemporaryDirectory(dir=args.work.resolve()) as scratch:
        (project := Path(scratch, "project")).mkdir()
        os.chdir(project)
        Path("model.py").write_text(LOADER)
        run(f"alteron corpus generate {REVIEWS} --task sentiment --mr-ids paper --output-dir corpus")
        start = time.perf_counter()
        run(snapshot("local"))
        print(f"One process takes {time.perf_counter() - start:.0f} s.\n")
        print("| Loss | Batches on the head | On the other node | Seconds | Same answers |\n|---|--:|--:|--:|---|")
        results = [measure(loss) for loss in args.losses]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
