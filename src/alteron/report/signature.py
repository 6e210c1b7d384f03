"""What a verdict rests on. Two runs with the same signature judged the same things in the same way."""

from functools import reduce
from importlib.metadata import version
from operator import getitem

from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.snapshot.store import SnapshotManifest
from alteron.storage.hashing import hash_value

_DIGITS = 12
_SINCE_FORMAT_1 = """search collapse_threshold floors operating_points on_undecided examples
guards.serving guards.subgroups guards.class_precision guards.class_recall.classes"""


def hash_policy(policy: Policy) -> str:
    """Return the first 12 hex digits of a hash of the policy's settings."""
    return hash_value(policy.model_dump(mode="json"))[:_DIGITS]


def hash_policy_of_format_1(policy: Policy) -> str:
    """Return the hash that a report of format 1 has for this policy. It differs if a later setting is in use."""
    settings, defaults = (each.model_dump(mode="json") for each in (policy, Policy(profile=policy.profile)))
    for path in _SINCE_FORMAT_1.split():
        *sections, key = path.split(".")
        held, usual = (reduce(getitem, sections, each) for each in (settings, defaults))
        if held[key] == usual[key]:
            del held[key]
    if policy.guards.class_recall.threshold is None:
        settings["guards"]["class_recall"]["threshold"] = 0.5
    return hash_value(settings)[:_DIGITS]


def signature(
    corpus: Corpus, old: SnapshotManifest, new: SnapshotManifest, reference: SnapshotManifest | None, policy: Policy
) -> dict[str, str]:
    """Return what identifies a run: the seed, profile and Alteron's version, and hashes of corpus, models and policy.

    Each model's fingerprint is under its role. Like the other hashes, it is cut to 12 digits.
    """
    models = {"baseline": old, "candidate": new, "reference": reference}
    return {
        "corpus": corpus.sha256[:_DIGITS],
        "seed": str(corpus.manifest.seed),
        **{role: manifest.model_fingerprint[:_DIGITS] for role, manifest in models.items() if manifest},
        "profile": policy.profile,
        "policy": hash_policy(policy),
        "alteron": version("alteron"),
    }
