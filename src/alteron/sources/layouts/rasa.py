"""Rasa's NLU data in YAML: examples under each intent, with entities marked in their texts."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from alteron.errors import AlteronError
from alteron.sources.rows import RawTable, from_records

# [words](type), [words](type:value), [words]{"entity": "type"}, or a list of those objects
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\(([^:)]+)(?::[^)]*)?\)|(\{[^}]+\}|\[\s*\{.*?\}\s*\]))")


def read_rasa(path: Path, text: str) -> RawTable:
    """Return a table of each example's text, intent and entities. Synonyms, patterns and lookup tables are skipped."""
    try:
        items = yaml.load(text, yaml.BaseLoader)["nlu"]  # every value stays a string, the intent `yes` too
        records = [
            {"intent": item["intent"], **_unmarked(example)}
            for item in items
            if "intent" in item
            for example in _examples(item.get("examples", ""))
        ]
    except (yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError) as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise AlteronError(
            f"{path}{line}: not Rasa's NLU data, the only YAML that is read. It needs a list under `nlu`, with an "
            "`intent` and its `examples` in each item."
        ) from error
    return replace(from_records(path, enumerate(records, 1), "example"), names="fixed")


def _examples(examples: Any) -> Iterator[str]:
    """Yield the texts of a block with one on each line, or of a list in which each may have metadata."""
    if isinstance(examples, str):
        yield from (line.strip()[1:].strip() for line in examples.split("\n") if line.strip().startswith("-"))
    else:
        yield from ((each if isinstance(each, str) else each["text"]).strip() for each in examples)


def _unmarked(example: str) -> dict[str, Any]:
    """Return an example's text without its marks, and the entities that they mark."""
    text, entities, end = "", [], 0
    for found in _ENTITY.finditer(example):
        text += example[end : found.start()]
        marks = json.loads(found[3]) if found[3] else {"entity": found[2]}
        for mark in marks if isinstance(marks, list) else [marks]:
            entities.append([len(text), len(text) + len(found[1]), mark["entity"]])
        text, end = text + found[1], found.end()
    return {"text": text + example[end:], "entities": entities}
