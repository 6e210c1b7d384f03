"""Models whose every answer a test chooses, on a corpus of numbered texts."""

import json
from pathlib import Path

import toy

_LOADER = """
import json

def load(model_dir):
    script = json.loads((model_dir / "script.json").read_text())
    wrong, upper, spaces = (set(script[key]) for key in ("wrong", "upper", "spaces"))

    def answer(text):
        number, label = int(text.split()[0]), int(text.split()[1])
        broken = number in upper if text.isupper() else number in spaces and "example" not in text
        shift = (number in wrong) + broken
        return {script["labels"][(label + shift) % len(script["labels"])]: 0.9}

    return lambda texts: [answer(text) for text in texts]
"""
LABELS = ["a", "b"]


def write_data(classes, labels=LABELS, column=lambda number: ""):
    """Source `number` has the class `classes[number]`, which its text gives away to the models."""
    rows = [(number, f"{number} {at} example", labels[at], column(number)) for number, at in enumerate(classes)]
    toy.write_csv("data.csv", rows, ("id", "text", "label", "region"))


def write_model(folder, wrong=(), upper=(), spaces=(), answers=LABELS):
    """A model that is wrong on some sources, and changes its answer for others in upper case or with a space."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "loader.py").write_text(_LOADER)
    (folder / "model.yaml").write_text("loader: loader.py:load\n")
    script = {"wrong": list(wrong), "upper": list(upper), "spaces": list(spaces), "labels": answers}
    (folder / "script.json").write_text(json.dumps(script))


class Gate:
    """A corpus, a stored baseline, and `alteron-ci` on them."""

    def __init__(self, run, classes, labels=LABELS, column=lambda number: "", flags="", **baseline):
        self.run, self.labels = run, labels
        write_data(classes, labels, column)
        relations = "--mr-ids capitalization space-injection"
        run(f"alteron corpus generate --topic-source data.csv {relations} --output-dir corpus {flags}", 0)
        self.order = [int(row["input_id"]) for row in toy.read_csv("corpus/sources.csv")]
        self.store("base", "v1", **baseline)

    def store(self, folder, version, **script):
        write_model("old", **{"answers": self.labels} | script)
        model = f"--model-dir old --model-version {version}"
        self.run(f"alteron snapshot baseline --no-search {model} --corpus-dir corpus --output-dir {folder}", 0)

    def __call__(self, code, flags="", config=None, **candidate):
        if config is not None:
            Path("alteron.yaml").write_text(config)
        write_model("new", **{"answers": self.labels} | candidate)
        self.result = self.run(
            "alteron-ci --no-search --corpus-dir corpus --baseline-snapshot-dir base --candidate-model-dir new "
            f"--candidate-version v2 --output-dir out {flags}",
            code,
        )
        return self

    @property
    def summary(self):
        return toy.read_json("out/ci_summary.json")

    def relation(self, mr_id="capitalization", *columns):
        row = {row["mr_id"]: row for row in toy.read_csv("out/regression_report.csv")}[mr_id]
        return tuple(row[column] for column in columns) if columns else row

    def row(self, file, measure, subset=""):
        return {(row["measure"], row["subset"]): row for row in toy.read_csv(f"out/{file}.csv")}[measure, subset]


def alternating(count):
    return [number % 2 for number in range(count)]
