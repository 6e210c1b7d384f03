"""`alteron relations keep`: turning one of the search's findings into a relation of the project's own."""

import json
import re

import yaml

from alteron.config.policy import WORD
from alteron.config.schema import load_yaml
from alteron.console import say
from alteron.errors import AlteronError, unknown
from alteron.relations.registry import PROJECT_FOLDER, read_registry
from alteron.report.summary import Summary
from alteron.storage.folders import replace_file
from alteron.storage.hashing import hash_value
from alteron.storage.round_trip import add_entries
from alteron.task.tasks import TASKS

_REGISTRY = PROJECT_FOLDER / "registry.yaml"
_LONGEST_ID = 60


def keep_finding(name: str, summary: Summary) -> None:
    """Add a finding of a report's search to mrs/registry.yaml, as a relation that blocks.

    The file's comments stay. Fail if the report has no such finding, or the registry has another entry of that id.
    """
    findings = {row.measure: row for row in summary.search if row.edit}
    if name not in findings:
        raise AlteronError(f"In this report, {unknown('finding', name, findings)}")
    row, mr_id, edit = findings[name], _relation_id(name), json.loads(findings[name].edit)
    entry = {"change": row.action, "edit": edit, "severity": "hard-fail", "edits_protected": True}
    if "part" in edit:
        entry["tasks"] = [task.name for task in TASKS.values() if task.takes_pairs or task.may_take_pairs]
    known = read_registry().entries.get(mr_id)
    if known and known.edit and known.edit.model_dump(exclude_defaults=True) == edit:
        say(f"{_REGISTRY} has this already, as {mr_id}.")
        return
    if known:
        raise AlteronError(f"{_REGISTRY}: another relation is called {mr_id!r} already. Rename that one first.")
    replace_file(_REGISTRY, _with_entry(mr_id, entry))
    say(f"Added the relation {mr_id} to {_REGISTRY}. It is in the set `default`: if you list `mr_ids`, add it there.")


def _relation_id(name: str) -> str:
    """Return the id for a finding's name, as word-lighthouse for word:lighthouse. It must be safe as a file's name."""
    plain = re.sub(r"[\W_]+", "-", name).strip("-").lower()[:_LONGEST_ID]
    is_whole = not name.startswith(WORD) or plain == re.sub("[: ]", "-", name)
    return plain if is_whole else f"{plain}-{hash_value(name)[:6]}"


def _with_entry(mr_id: str, entry: dict[str, object]) -> bytes:
    """Return the content of the project's registry with one more relation."""
    added = yaml.safe_dump({"relations": {mr_id: entry}}, sort_keys=False, width=120)
    if not _REGISTRY.exists():
        return added.encode()
    held = load_yaml(_REGISTRY) or {}
    merged = held | {"relations": (held.get("relations") or {}) | {mr_id: entry}}
    if content := add_entries(_REGISTRY.read_bytes(), added, merged):
        return content
    raise AlteronError(
        f"{_REGISTRY}: lines cannot be added to it without losing a comment. Add this yourself:\n{added}"
    )
