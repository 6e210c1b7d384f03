"""Small data for labels, entities, numbers and pairs, and the source of keyword models for each."""

import json
from itertools import product
from pathlib import Path

import toy

PEOPLE = ["Maria Lopez", "David Miller", "Sarah Brown", "James Wilson", "Anna Meyer"]
CITIES = ["Boston", "Chicago", "Dallas", "Denver", "Seattle"]
VERBS = ["visited", "praised", "described", "remembered", "photographed", "explored", "recommended", "avoided"]
TAILS = ["", " The delivery arrived late.", " The invoice seemed wrong.", " The delivery and invoice were missing."]


def _entities(person, verb, city):
    text = f"Yesterday {person} {verb} {city} again."
    return {"text": text, "label": [[10, 10 + len(person), "PER"], [text.index(city), len(text) - 7, "LOC"]]}


def _pair(at, text, label):
    other, other_label = toy.REVIEWS[(7 * at + at // 3) % len(toy.REVIEWS)]
    return {"text": text, "text_pair": other, "label": "same" if label == other_label else "different"}


def _stars(text):
    return next(1 + at * 4 / 9 for at, word in enumerate(toy.BAD + toy.GOOD) if word in text.lower())


ROWS = {
    "entities": [_entities(*each) for each in product(PEOPLE, VERBS, CITIES)],
    "multilabel": [
        {"text": text + tail, "label": [word for word in ("delivery", "invoice") if word in tail] + [label]}
        for (text, label), tail in zip(toy.REVIEWS, TAILS * 50, strict=True)
    ],
    "score": [{"text": text, "label": round(_stars(text), 1)} for text, _ in toy.REVIEWS],
    "pair": [_pair(at, *row) for at, row in enumerate(toy.REVIEWS)],
}

_HEAD = f"""import re
GOOD, BAD, PEOPLE, CITIES = {toy.GOOD}, {toy.BAD}, {PEOPLE}, {CITIES}
def load():
    return lambda inputs: [answer(each) for each in inputs]
def plain(text):
    return text.lower().replace(" ", "")
def is_good(text):
    return any(word in plain(text) for word in GOOD)
def answer(text):
"""
_SOUND = {
    "entities": """[
        {"start": found.start(), "end": found.end(), "label": kind}
        for kind, names in [("PER", PEOPLE), ("LOC", CITIES)]
        for name in names
        for found in re.finditer(" *".join(plain(name)), text, re.IGNORECASE)
    ]""",
    "multilabel": """{
        "positive": 0.1 + 0.8 * is_good(text),
        "negative": 0.9 - 0.8 * is_good(text),
        **{word: 0.2 + 0.5 * (word in plain(text)) for word in ("delivery", "invoice")},
    }""",
    "score": "next((1 + at * 4 / 9 for at, word in enumerate(BAD + GOOD) if word in plain(text)), 3)",
    "pair": '"same" if is_good(text["text"]) == is_good(text["text_pair"]) else "different"',
}


def source(task, result="result"):
    """A loader whose answer is an expression of `text` and of the sound `result`."""
    return f"{_HEAD}    result = {_SOUND[task]}\n    return {result}\n"


def live(task, result="result"):
    names = {}
    exec(source(task, result), names)
    return names["load"]()


def write_model(folder, task, result="result", settings=""):
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "loader.py").write_text(source(task, result))
    Path(folder, "model.yaml").write_text(f'loader: loader.py:load\nrevision: "1"\n{settings}')


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
