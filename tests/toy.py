"""Small real inputs for tests: template reviews, and keyword classifiers with chosen weaknesses."""

import csv
import hashlib
import json
from itertools import product
from pathlib import Path

from alteron.task.tasks import TASKS

TOPIC = TASKS["topic"]
ROOT = Path(__file__).parent.parent
PUBLIC_DATA = ROOT.parent / "shared" / "data" / "public"
QUICK = "space-injection capitalization"  # relations that need neither spaCy nor NLTK

GOOD = ["wonderful", "superb", "delightful", "excellent", "charming"]
BAD = ["dreadful", "boring", "terrible", "awful", "clumsy"]
THINGS = ["film", "hotel", "dinner", "novel", "service", "ending", "concert", "garden", "script", "journey"]
REVIEWS = [
    (f"{article} {thing} was {word}.", "positive" if word in GOOD else "negative")
    for article, thing, word in product(["The", "That"], THINGS, GOOD + BAD)
]
# Between them, these give every relation a pair.
VARIED = [
    ("The soup was very good.", "positive"),
    ("The plot is dull.", "negative"),
    ("The tea was too cold.", "negative"),
    ("The charger doesn't work.", "negative"),
    ("John loved the hotel.", "positive"),
    ("We flew to Paris and loved it.", "positive"),
    ("My Mexican neighbour definitely liked their movie.", "positive"),
    ("A fine tale of a Muslim family.", "positive"),
    ("He waited for 3 hours on Tuesday, and he hated the color.", "negative"),
]
VARIED_PAIRS = [
    ("A man is playing a guitar on his porch.", "The man is playing an instrument.", "entailment"),
    ("A man is playing a guitar on his porch.", "The man is sleeping.", "contradiction"),
    ("A woman reads to her son.", "The woman is a teacher.", "neutral"),
    ("Two dogs run across a field.", "The dogs are outside.", "entailment"),
    *((text, "Something happened.", "neutral") for text, _ in VARIED),
]

# The parts that a test can replace are `prepare` and `predict`.
_LOADER = """
GOOD = {good!r}

def prepare(text):
    return {prepare}

def answer(text):
    positive = any(word in prepare(text) for word in GOOD) != (" not " in text)
    return {{"label": "POSITIVE" if positive else "NEGATIVE", "score": 0.9}}

def load():
    return lambda texts: {predict}
"""
ROBUST = "text.lower().replace(' ', '')"
CASE_SENSITIVE = "text.replace(' ', '')"
SPACE_SENSITIVE = "text.lower()"


def write_model(folder, prepare=ROBUST, predict="[answer(text) for text in texts]", settings='revision: "1"\n'):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "loader.py").write_text(_LOADER.format(good=GOOD, prepare=prepare, predict=predict))
    (folder / "model.yaml").write_text(f"loader: loader.py:load\n{settings}")
    return folder


def write_csv(path, rows, header=("text", "label")):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_json(path):
    return json.loads(Path(path).read_text("utf-8"))


def contents(folder):
    folder = Path(folder)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    path = Path(path)
    data = path.read_bytes()
    assert old.encode() in data
    path.write_bytes(data.replace(old.encode(), new.encode(), 1))


def rehash(folder):
    """Make a manifest's hashes agree with edited files, as a careless script might."""
    [path] = Path(folder).glob("*_manifest.json")
    manifest = read_json(path)
    manifest["files"] = {
        name: hashlib.sha256((path.parent / name).read_bytes()).hexdigest() for name in manifest["files"]
    }
    path.write_text(json.dumps(manifest))
