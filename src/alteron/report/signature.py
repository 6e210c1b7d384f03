"""What a verdict rests on. Two runs with the same signature judged the same things in the same way."""

from importlib.metadata import version

from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.snapshot.store import SnapshotManifest
from alteron.storage.hashing import hash_value

_DIGITS = 12


def hash_policy(policy: Policy) -> str:
    """Return the first 12 hex digits of a hash of the policy's settings.

    Those that format 1 lacks count only where they are not the default, so that a stored report's hash still holds.
    """
    settings = policy.model_dump(mode="json")
    defaults = Policy(profile=policy.profile).model_dump(mode="json")
    for key in "search", "collapse_threshold":
        if settings[key] == defaults[key]:
            del settings[key]
    for key in "serving", "subgroups":
        if settings["guards"][key] == defaults["guards"][key]:
            del settings["guards"][key]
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
