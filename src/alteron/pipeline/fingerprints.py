"""Hashes of what DVC cannot see: the installed library's code, other libraries, and what a model reads."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from importlib.metadata import PackageNotFoundError, version
from uuid import uuid4

from alteron.config.params import Params
from alteron.config.policy import Policy, read_config
from alteron.errors import AlteronError
from alteron.models.backends.recipe import plain_torch
from alteron.models.identity import can_change_unseen, fingerprint, hash_environment
from alteron.models.reads import changed_files
from alteron.models.spec import ModelSpec
from alteron.pipeline.lock import PipelineLock
from alteron.pipeline.record import read_acceptance
from alteron.pipeline.searching import has_search_stage, search_folder
from alteron.relations.parsing import PARSER
from alteron.relations.registry import built_in_folder, read_registry
from alteron.run import layout
from alteron.run.versions import hash_siblings, is_at_hand, sibling_models
from alteron.snapshot.search_store import SearchRecord
from alteron.snapshot.store import SnapshotManifest
from alteron.storage.code import hash_code
from alteron.storage.hashing import hash_path, hash_value

_LANGUAGE_RESOURCES = ("spacy", PARSER, "lemminflect", "nltk", "pyspellchecker", "regex", "vaderSentiment")


def _versions(names: Iterable[str]) -> dict[str, str]:
    """Return the version of each of these packages that is installed."""
    versions = {}
    for name in names:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def policy_fingerprint(policy: Policy) -> dict[str, object]:
    """Return a hash of alteron.yaml's settings, whether each intended change has expired, and a hash of the sets.

    The last two can change the file's meaning while DVC takes it for the same.
    """
    expired = [change.expired(date.today()) for change in policy.intended_changes]
    content = hash_value(read_config().model_dump(mode="json"))
    registry = read_registry()
    return {"content": content, "expired": expired, "sets": hash_value([registry.sets, registry.set_to_warn])}


def corpus_fingerprint(policy: Policy) -> dict[str, object]:
    """Return what must rerun the corpus stage: its code, the slice columns, the built-in relations and libraries."""
    return {
        "code": hash_code("alteron.stages.corpus"),
        "slice_columns": policy.slice_columns,
        "relations": hash_path(built_in_folder()),
        "libraries": _versions(_LANGUAGE_RESOURCES),
    }


def candidate_fingerprint(params: Params, spec: ModelSpec, of_policy: object) -> dict[str, object]:
    """Return what must rerun the candidate and its search: their code, the models, packages, reads and the policy.

    `of_policy` is the policy's fingerprint. A model that can change unseen gets a random value, so it always runs.
    """
    return {
        "code": [hash_code("alteron.stages.candidate"), hash_code("alteron.stages.search")],
        "has_search_stage": has_search_stage(),
        "siblings": hash_siblings(sibling_models(params)),
        "model": fingerprint(spec, None),
        "environment": hash_environment(spec),
        "plain_torch": plain_torch(),
        "stamp": _stamp(params),
        "policy": of_policy,
        "this_run": uuid4().hex if can_change_unseen(spec) else None,
    }


def _stamp(params: Params) -> str | None:
    """Return a value that changes when the candidate must run again for a reason that only its last run can show.

    A file that it read has changed, or the baseline that its search lacked is now here. Otherwise the value stays as it
    was. Those files' own hashes would make the run after the first rerun too, and so would a baseline that goes away.
    """
    lock = PipelineLock.read()
    recorded, lacked = [lock.candidate_reads], set()
    for profile in read_config().profiles:
        with suppress(AlteronError, OSError):  # the stage that reads a damaged file says so
            manifest = SnapshotManifest.read(layout.snapshot(params.candidate, profile))
            recorded.append(manifest.provenance.reads)
            search = SearchRecord.read(search_folder(params, profile))
            recorded.append(search.provenance.reads if search.provenance else {})
            if not search.had_baseline and is_at_hand(params.baseline):
                lacked.add(hash_value([search.baseline, manifest.model_fingerprint, manifest.corpus_sha256]))
    changed = {path: state for reads in recorded for path, state in changed_files(reads).items()}
    everything = {path: state for reads in recorded for path, state in reads.items()}
    return hash_value([everything | changed, sorted(lacked)]) if changed or lacked else lock.candidate_stamp


def diff_fingerprint(params: Params, of_policy: object) -> dict[str, object]:
    """Return what must rerun the diff stage: its code and libraries, the policy, the ledger and accepted.json.

    `of_policy` is the policy's fingerprint. While accepted.json lacks the baseline or the reference, a random stamp
    stands for it, so that the stage runs.
    """
    acceptance = read_acceptance()
    is_whole = acceptance is not None and {params.baseline, params.reference} <= acceptance.versions.keys()
    return {
        "code": hash_code("alteron.stages.diff"),
        "libraries": _versions(["Jinja2", "numpy", "regex", "scipy"]),
        "policy": of_policy,
        "ledger": hash_path(layout.LEDGER) if layout.LEDGER.exists() else None,
        # The diff stage completes the record under the new stamp, so the next run finds the same one.
        "stamp": acceptance.stamp if acceptance and is_whole else uuid4().hex,
    }
