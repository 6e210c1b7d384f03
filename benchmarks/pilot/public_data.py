"""The public data sets. As a command, it writes a random sample of one's evaluation rows: NAME ROWS TARGET."""

import sys
from pathlib import Path

import pandas as pd

PUBLIC = Path("work/public")


def read(name: str, split: str) -> pd.DataFrame:
    return pd.read_csv(PUBLIC / name / f"{split}.csv", dtype=str, keep_default_na=False)


if __name__ == "__main__":
    name, rows, target = sys.argv[1:]
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    read(name, "eval").sample(frac=1, random_state=0).head(int(rows)).to_csv(target, index=False)
