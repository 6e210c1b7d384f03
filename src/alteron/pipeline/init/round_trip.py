"""Adding to a user's YAML file through ruamel.yaml, so that its comments and order stay."""

import re
import sys
from collections import Counter
from io import StringIO
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import ScalarString
from ruamel.yaml.util import load_yaml_guess_indent

# ruamel drops a byte order mark, the comments above `---`, and those of a file that holds nothing else.
_HEADER = re.compile(r"\ufeff?(?:(?:---)? *(?:#.*)?\n)*")
_COMMENT = re.compile(r"(?<!\S)#.*\S")


def add_entries(original: bytes, template: str, expected: dict[Any, Any]) -> bytes | None:
    """Return a YAML file with the keys and list items of `template` that it lacks, each after its own.

    None means that the result would not load as `expected`, or would have lost a comment.
    """
    round_trip, written = YAML(), StringIO()
    round_trip.preserve_quotes, round_trip.width = True, sys.maxsize
    try:
        text = StringIO(original.decode(), newline=None).read().removesuffix("\n") + "\n"
        header: str = _HEADER.findall(text)[0]
        body = text.removeprefix(header)
        _, indent, dash = load_yaml_guess_indent(body)
        if dash is None:  # it has no list
            round_trip.indent(mapping=indent or 2, sequence=(indent or 2) + 2, offset=indent or 2)
        else:
            round_trip.indent(mapping=max(dash, 2), sequence=indent, offset=dash)
        round_trip.dump(_extended(round_trip.load(body), round_trip.load(template)), written)
        edited = header + written.getvalue()
        if yaml.safe_load(edited) != expected or Counter(_COMMENT.findall(text)) - Counter(_COMMENT.findall(edited)):
            return None
    except (UnicodeDecodeError, YAMLError, yaml.YAMLError, NotImplementedError):  # the last is for some comments
        return None
    return edited.replace("\n", "\r\n" if b"\r\n" in original else "\n").encode()


def _extended(theirs: Any, ours: Any) -> Any:
    """Return a loaded mapping or list with the entries of `ours` that it lacks, as a block."""
    if not theirs:
        return ours
    if isinstance(ours, CommentedMap):
        for key, value in ours.items():
            if key not in theirs:
                theirs[key] = value
                if key in ours.ca.items:  # the comments beside and below it
                    theirs.ca.items[key] = ours.ca.items[key]
            elif theirs[key] != value and isinstance(value, dict | list):
                theirs[key] = _extended(theirs[key], value)
            elif isinstance(value, ScalarString) and value.anchor.value:  # our aliases must follow this key
                theirs[key] = value
    else:
        theirs.extend(item for item in ours if item not in theirs)
    theirs.fa.set_block_style()
    return theirs
