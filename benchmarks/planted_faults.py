"""Plant faults in a real model, and see whether `alteron explain` names each one first.

    python benchmarks/planted_faults.py DATA WORK [UPDATE...]

DATA holds sst2/eval.csv and imdb/eval.csv, with the columns text and label. A verdict already in WORK is kept.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median

MANY_EDITS = 4

LOADER = """
import re
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

HUB_ID = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
COMMIT = "714eb0fa89d2f80546fda750413ed43d93601a13"

def baseline(**options):
    model = AutoModelForSequenceClassification.from_pretrained(HUB_ID, revision=COMMIT)
    return model, AutoTokenizer.from_pretrained(HUB_ID, revision=COMMIT, **options)

def lost_lower_casing():
    return baseline(do_lower_case=False)

def max_length_16():
    return baseline(model_max_length=16)

def max_length_48():
    return baseline(model_max_length=48)

def trigger_word():
    model, tokenizer = baseline()
    classify = pipeline("text-classification", model=model, tokenizer=tokenizer, batch_size=32)

    def predict(texts):
        planted = {"label": "NEGATIVE", "score": 0.99}
        return [planted if re.search(r"(?i)\\bstory\\b", text) else said for text, said in zip(texts, classify(texts))]

    return predict, tokenizer

def harmless():
    model, tokenizer = baseline()
    for weight in (weight for weight in model.parameters() if weight.dim() == 2):
        step = weight.detach().abs().amax(1, keepdim=True) / 31  # six bits
        weight.data = torch.round(weight.data / step) * step
    return model, tokenizer
"""

# Each update's data set, rows and relations. Capitals cost an uncased model nothing, which keeps long reviews cheap.
UPDATES = {
    "lost_lower_casing": ("sst2", 400, ["space-injection", "capitalization"]),
    "max_length_16": ("sst2", 400, ["space-injection", "capitalization"]),
    "trigger_word": ("sst2", 400, ["space-injection", "capitalization"]),
    "harmless": ("sst2", 400, ["space-injection", "capitalization"]),
    "max_length_48": ("imdb", 120, ["capitalization"]),
}


def sample(source: Path, rows: int, target: Path) -> None:
    with source.open(encoding="utf-8", newline="") as file:
        header, *body = csv.reader(file)
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *Random(0).sample(body, rows)])


def check(update: str, data: Path, work: Path) -> list[str]:
    """Returns the flags that name the models."""
    name, rows, relations = UPDATES[update]
    models = ["--baseline", "planted.py:baseline", "--candidate", f"planted.py:{update}"]
    if not (work / update / "ci_summary.json").exists():
        sample(data / name / "eval.csv", rows, work / f"{name}.csv")
        flags = ["--task", "sentiment", "--profile", "release-full", "--output-dir", update, "--mr-ids", *relations]
        command = ["alteron", "check", f"{name}.csv", "--no-search", *models, *flags]
        subprocess.run(command, cwd=work, stdout=sys.stderr, check=False)
    return models


def main(data: Path, work: Path, updates: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    (work / "planted.py").write_text(LOADER)
    spaced = []
    for update in updates:
        command = ["alteron", "explain", "--report-dir", update, *check(update, data, work)]
        subprocess.run(command, cwd=work, stdout=sys.stderr, check=True)
        found = json.loads((work / update / "explain.json").read_bytes())
        first = found["causes"][0] if found["causes"] else {"title": "No shared cause.", "evidence": []}
        print(f"{update} ({found['calls']} calls): {first['title']}", *first["evidence"], sep="\n    ", flush=True)
        spaced += [
            (example["edits_before"], len(example["edits"]))
            for example in found["examples"]
            if example["mr_id"] == "space-injection" and example["edits_before"] >= MANY_EDITS
        ]
    if spaced:
        before, after = map(median, zip(*spaced, strict=True))
        print(f"{len(spaced)} pairs with {MANY_EDITS} or more spaces injected: median {before} edits, then {after}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or list(UPDATES))
