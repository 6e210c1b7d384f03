"""What a project's own files hold once Alteron's entries are added to them. Nothing here writes a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from alteron.config.schema import load_yaml
from alteron.errors import AlteronError, excerpt
from alteron.pipeline.init.plan import current_content
from alteron.storage.round_trip import add_entries


def read_mapping(path: Path) -> dict[Any, Any]:
    """Return a YAML file's top-level mapping, which is empty for an empty or missing file. Fail on anything else."""
    data = (load_yaml(path) if path.exists() else None) or {}
    if not isinstance(data, dict):
        raise AlteronError(f"{path}: expected lines of `key: value`, not {excerpt(data)}. Correct it, or move it away.")
    return data


def with_ignore_rules(path: Path, rules: Iterable[str]) -> bytes:
    """Return an ignore file's content with those of the rules that it lacks at its end, under `# Alteron`."""
    text = current_content(path)
    missing = [rule.encode() for rule in rules if rule.encode() not in text.splitlines()]
    if not missing:
        return text
    line_end = b"\r\n" if b"\r\n" in text else b"\n"
    if text:
        text += line_end if text.endswith(b"\n") else 2 * line_end
    return text + line_end.join([b"# Alteron", *missing, b""])


def with_keys(path: Path, template: str) -> bytes:
    """Return a YAML file's content with the template's top-level keys that it lacks. Fail if one has another value."""
    held, wanted = read_mapping(path), yaml.safe_load(template)
    _require_same(path, "key", held, wanted)
    return _extended(path, template, held, held | wanted)


def with_pipeline(path: Path, template: str) -> bytes:
    """Return a dvc.yaml's content with the template's variables and stages after its own.

    One of those stages that only lacks some of the template's files gets them. Fail if one differs in any other way.
    """
    held, wanted = read_mapping(path), yaml.safe_load(template)
    variables, stages = held.get("vars") or [], held.get("stages") or {}
    if not (isinstance(variables, list) and isinstance(stages, dict)):
        raise AlteronError(f"{path}: `vars` must be a list and `stages` a mapping. Correct it, or move it away.")
    completed = {name: _completed(stage, wanted["stages"].get(name)) for name, stage in stages.items()}
    _require_same(path, "stage", _in_any_order(completed), _in_any_order(wanted["stages"]))
    variables = variables + [item for item in wanted["vars"] if item not in variables]
    return _extended(path, template, held, held | {"vars": variables, "stages": wanted["stages"] | completed})


def with_list_items(path: Path, template: str) -> bytes:
    """Return a YAML file's content with the items that it lacks of the template's top-level lists, after its own."""
    held, wanted = read_mapping(path), yaml.safe_load(template)
    lists = {key: held.get(key) or [] for key in wanted}
    if not all(isinstance(value, list) for value in lists.values()):
        raise AlteronError(f"{path}: expected a list. Add this yourself:\n{template}")
    return _extended(path, template, held, held | _completed(lists, wanted))


def _completed(held: Any, wanted: Any) -> Any:
    """Return a stage with the items that its lists lack of those in `wanted`, each at the list's end."""
    if isinstance(held, dict) and isinstance(wanted, dict):
        return {key: _completed(value, wanted.get(key)) for key, value in held.items()}
    if isinstance(held, list) and isinstance(wanted, list):
        return held + [item for item in wanted if item not in held]
    return held


def _in_any_order(value: Any) -> Any:
    """Return nested mappings with their lists sorted, so that they compare equal whatever the order."""
    if isinstance(value, dict):
        return {key: _in_any_order(each) for key, each in value.items()}
    return sorted(value, key=repr) if isinstance(value, list) else value


def _require_same(path: Path, kind: str, held: dict[Any, Any], wanted: dict[str, Any]) -> None:
    for name in wanted:
        if name in held and held[name] != wanted[name]:
            raise AlteronError(
                f"{path}: it has a {kind} {name!r} already, which differs from the one that Alteron needs. "
                "Rename or remove it, or run `alteron init` in a folder of its own."
            )


def _extended(path: Path, template: str, held: dict[Any, Any], merged: dict[Any, Any]) -> bytes:
    """Return content that loads as `merged`: the template for a new file, and the same bytes if nothing is added."""
    original = current_content(path)
    if not original:
        return template.encode()
    if merged == held:
        return original
    if extended := add_entries(original, template, merged):
        return extended
    raise AlteronError(
        f"{path}: lines cannot be added to it without losing a comment or changing a value. Save it as UTF-8, with no "
        f"comment among brackets or a list's aliases, or add this yourself and run `alteron init` again:\n{template}"
    )
