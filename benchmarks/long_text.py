"""What one long text adds to the CPU time and the peak memory of `alteron check`.

    python benchmarks/long_text.py WORK [CHARACTERS...]

The data is the example project's reviews, and one more text made of them, joined and repeated. The models look
their answers up, so the figures are Alteron's own.
"""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

REVIEWS = Path(__file__).parent.parent / "data" / "sources" / "reviews.csv"
LENGTHS = (20_000, 100_000, 400_000)
LOADER = """
import csv

def load():
    rows = list(csv.DictReader(open({path!r}, encoding="utf-8")))
    labels = {{row["text"][:30].lower(): row["label"] for row in rows}}
    return lambda texts: [labels.get(text[:30].lower(), "positive") for text in texts]
"""


def measure(length: int, work: Path) -> tuple[float, float]:
    """Return the CPU seconds of a run with a text of this length, and the megabytes of its largest process."""
    rows, data = pd.read_csv(REVIEWS)[["text", "label"]], work / f"{length}.csv"
    if length:
        prose = " ".join(rows["text"]) + " "
        rows.loc[len(rows)] = [(prose * (length // len(prose) + 1))[:length], rows["label"][0]]
    rows.to_csv(data, index=False)
    models = ["--baseline", str(work / "old"), "--candidate", str(work / "new")]
    command = ["alteron", "check", str(data), "--task", "sentiment", *models, "--output-dir", str(work / str(length))]
    environment = os.environ | {"ALTERON_CACHE_MB": "0", "LOKY_MAX_CPU_COUNT": "1"}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This did not pass: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(work: Path, lengths: list[int]) -> None:
    for folder in work / "old", work / "new":
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "loader.py").write_text(LOADER.format(path=str(REVIEWS.resolve())))
        (folder / "model.yaml").write_text("loader: loader.py:load\n")
    seconds, megabytes = measure(0, work)
    print(f"Without the text: {seconds:.1f} s, {megabytes:.0f} MB. As ratios to that:\n")
    print("| Characters | CPU time | Peak memory |\n|--:|--:|--:|")
    for length in lengths:
        more_seconds, more_megabytes = measure(length, work)
        print(f"| {length:,} | {more_seconds / seconds:.2f} | {more_megabytes / megabytes:.2f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:] or LENGTHS)))
