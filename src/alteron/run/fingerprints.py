"""Hashes of what DVC cannot see: the installed library's code, other libraries, and a loader's inputs."""

from collections.abc import Iterable
from datetime import date
from importlib import import_module
from pathlib import Path
from uuid import uuid4

import alteron
from alteron.config.policy import Policy
from alteron.corpus.parsing import PARSER
from alteron.corpus.registry import built_in_folder, read_registry
from alteron.models.identity import can_change_unseen, dependency_hashes, library_versions, plain_torch
from alteron.models.spec import ModelSpec
from alteron.run.layout import LEDGER, linked_folders
from alteron.storage.hashing import hash_path, hash_value

_LANGUAGE_RESOURCES = ("spacy", PARSER, "lemminflect", "nltk", "pyspellchecker", "regex", "vaderSentiment")

# The library's code that can change what each stage writes.
_CORPUS = ("config/params.py", "config/schema.py", "storage", "sources", "corpus", "run/corpus.py", "run/layout.py")
_JUDGING = (
    "config",
    "storage",
    "sources/source.py",
    *(f"corpus/{name}.py" for name in ("entry", "expectations", "records", "registry", "store")),
    "snapshot",
    "compare",
    "run/accepted.py",
    "run/policy.py",
    "run/snapshot.py",
)
_CANDIDATE = (*_JUDGING, "sources", "corpus/inputs.py", "models")
_DIFF = (*_JUDGING, "errors.py", "corpus/relation.py", "report", "run/diff.py")


def _code(stage: str, parts: Iterable[str]) -> str:
    library, stages = Path(alteron.__file__).parent, Path(import_module("alteron.stages").__path__[0])
    return hash_value({stage: hash_path(stages / f"{stage}.py")} | {part: hash_path(library / part) for part in parts})


def policy_fingerprint(policy: Policy) -> dict[str, object]:
    """What can change the meaning of alteron.yaml while the file stays the same."""
    expired = [change.expired(date.today()) for change in policy.intended_changes]
    return {"expired": expired, "sets": hash_value(read_registry().sets)}


def corpus_fingerprint(policy: Policy) -> dict[str, object]:
    return {
        "code": _code("corpus", _CORPUS),
        "slice_columns": policy.slice_columns,
        "relations": hash_path(built_in_folder()),
        "libraries": library_versions(_LANGUAGE_RESOURCES),
    }


def candidate_fingerprint(spec: ModelSpec, of_policy: object) -> dict[str, object]:
    return {
        "code": _code("candidate", _CANDIDATE),
        "libraries": library_versions(),
        "plain_torch": plain_torch(),
        "depends_on": dependency_hashes(spec),
        "policy": of_policy,
        "linked": [hash_path(link) for link in linked_folders(spec.folder)] if spec.folder else [],
        "this_run": uuid4().hex if can_change_unseen(spec) else None,
    }


def diff_fingerprint(of_policy: object) -> dict[str, object]:
    return {
        "code": _code("diff", _DIFF),
        "libraries": library_versions(["Jinja2", "numpy", "regex", "scipy"]),
        "policy": of_policy,
        "ledger": hash_path(LEDGER) if LEDGER.exists() else None,
    }
