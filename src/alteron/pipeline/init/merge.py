"""Adding to a project's own files as text, so that their comments, order and layout stay."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from alteron.config.schema import load_yaml
from alteron.errors import AlteronError, excerpt
from alteron.pipeline.init.plan import existing


def read_mapping(path: Path) -> dict[Any, Any]:
    data = (load_yaml(path) if path.exists() else None) or {}
    if not isinstance(data, dict):
        raise AlteronError(f"{path}: expected lines of `key: value`, not {excerpt(data)}. Correct it, or move it away.")
    return data


def with_lines(path: Path, lines: Iterable[str]) -> bytes:
    """An ignore file with those of the rules that it lacks."""
    text = existing(path)
    missing = [line for line in lines if line.encode() not in text.splitlines()]
    return _append(text, "\n".join(["# Alteron", *missing, ""])) if missing else text


def with_keys(path: Path, ours: str) -> bytes:
    """A YAML file with our top-level keys. One that it has already must have our value."""
    held, wanted = read_mapping(path), yaml.safe_load(ours)
    added = _missing(path, "key", held, wanted, _entries(ours, ""))
    return _verified(path, _append(existing(path), added), held | wanted, ours) if added else existing(path)


def with_pipeline(path: Path, ours: str) -> bytes:
    """A dvc.yaml with our variables and stages after its own."""
    if not path.exists():
        return ours.encode()
    held, wanted, text = read_mapping(path), yaml.safe_load(ours), existing(path)
    variables, stages = held.get("vars") or [], held.get("stages") or {}
    if not (isinstance(variables, list) and isinstance(stages, dict)):
        raise AlteronError(f"{path}: `vars` must be a list and `stages` a mapping. Correct it, or move it away.")
    new_stages = _missing(path, "stage", stages, wanted["stages"], _entries(ours.partition("\nstages:\n")[2], "  "))
    new_variables = [item for item in wanted["vars"] if item not in variables]
    if new_variables:
        text = _add_under(text, "vars", "".join(f"  - {item}\n" for item in new_variables))
    if new_stages:
        text = _add_under(text, "stages", f"\n{new_stages}")
    merged = held | {"vars": variables + new_variables, "stages": stages | wanted["stages"]}
    return _verified(path, text, merged, ours)


def _entries(text: str, indent: str) -> dict[str, str]:
    """The text of each key at that depth, with the comments above it."""
    entry = rf"^(?:{indent}#.*\n)*{indent}([\w-]+):.*\n(?:(?:{indent} .*)?\n)*"
    return {found[1]: found[0] for found in re.finditer(entry, text, re.MULTILINE)}


def _missing(path: Path, kind: str, held: dict[Any, Any], wanted: dict[str, Any], texts: dict[str, str]) -> str:
    for name in (name for name in wanted if name in held and held[name] != wanted[name]):
        raise AlteronError(
            f"{path}: it has a {kind} {name!r} already, which differs from the one that Alteron needs. "
            "Rename or remove it, or run `alteron init` in a folder of its own."
        )
    return "".join(text for name, text in texts.items() if name not in held)


def _append(text: bytes, added: str) -> bytes:
    gap = "" if not text else "\n" if text.endswith(b"\n") else "\n\n"
    return text + _in_style(text, gap + added)


def _in_style(text: bytes, added: str) -> bytes:
    return added.replace("\n", "\r\n" if b"\r\n" in text else "\n").encode()


def _add_under(text: bytes, key: str, added: str) -> bytes:
    """Put lines that are indented by two at the end of a top-level key's block, at that block's own depth."""
    lines = text.splitlines(keepends=True)
    try:
        root = yaml.compose(text)
    except yaml.YAMLError:  # an earlier addition did not suit the layout, which _verified will say
        return text
    starts = {name.value: name.start_mark.line for name, _ in (root.value if root else ())}
    if key not in starts:
        return _append(text, f"{key}:\n{added.lstrip(chr(10))}")
    end = min((line for line in starts.values() if line > starts[key]), default=len(lines))
    while end > starts[key] + 1 and (not lines[end - 1].strip() or lines[end - 1].startswith(b"#")):
        end -= 1  # these introduce the next key
    block = [line for line in lines[starts[key] + 1 : end] if line.strip() and not line.lstrip().startswith(b"#")]
    depth = len(block[0]) - len(block[0].lstrip()) if block else 2
    above = b"".join(lines[:end])
    added = ("" if above.endswith(b"\n") else "\n") + re.sub(r"(?m)^  ", " " * depth, added)
    return above + _in_style(text, added) + b"".join(lines[end:])


def _verified(path: Path, text: bytes, expected: dict[Any, Any], ours: str) -> bytes:
    try:
        if yaml.safe_load(text) == expected:
            return text
    except yaml.YAMLError:
        pass
    raise AlteronError(
        f"{path}: lines cannot be added to it as it is written. Save it as UTF-8 with one key or item on a line and "
        f"no closing `...`, or add this yourself and run `alteron init` again:\n{ours}"
    )
