"""Hashes of what DVC cannot see: the installed library's code, other libraries, and a loader's inputs."""

from collections.abc import Iterable
from datetime import date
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


def _code(parts: Iterable[str]) -> str:
    library = Path(alteron.__file__).parent
    return hash_value({part: hash_path(library / part) for part in parts})


def _policy(policy: Policy) -> dict[str, object]:
    """What can change the meaning of alteron.yaml while the file stays the same."""
    expired = [change.expired(date.today()) for change in policy.intended_changes]
    return {"expired": expired, "sets": hash_value(read_registry().sets)}


def corpus_fingerprint(policy: Policy) -> dict[str, object]:
    return {
        "code": _code(["config/params.py", "config/schema.py", "storage", "sources", "corpus", "run/corpus.py"]),
        "slice_columns": policy.slice_columns,
        "relations": hash_path(built_in_folder()),
        "libraries": library_versions(_LANGUAGE_RESOURCES),
    }


def candidate_fingerprint(spec: ModelSpec, policy: Policy) -> dict[str, object]:
    return {
        "code": _code(
            [
                "config",
                "sources",
                "corpus/inputs.py",
                "corpus/expectations.py",
                "models",
                "snapshot",
                "compare",
                "run/policy.py",
                "run/snapshot.py",
            ]
        ),
        "libraries": library_versions(),
        "plain_torch": plain_torch(),
        "depends_on": dependency_hashes(spec),
        "policy": _policy(policy),
        "linked": [hash_path(link) for link in linked_folders(spec.folder)] if spec.folder else [],
        "this_run": uuid4().hex if can_change_unseen(spec) else None,
    }


def diff_fingerprint(policy: Policy) -> dict[str, object]:
    parts = [
        "config",
        "storage",
        "corpus/expectations.py",
        "snapshot",
        "compare",
        "report",
        "run/policy.py",
        "run/diff.py",
        "run/accept.py",
    ]
    return {
        "code": _code(parts),
        "libraries": library_versions(["Jinja2", "matplotlib", "scipy", "statsmodels"]),
        "policy": _policy(policy),
        "ledger": hash_path(LEDGER) if LEDGER.exists() else None,
    }
