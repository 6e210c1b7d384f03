"""A policy checked against the relations that exist, and against a corpus."""

from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from alteron.config.policy import (
    ASKED_AGAIN,
    BUILT_IN_PROFILES,
    CONFIG_FILE,
    Floors,
    Policy,
    check_relation_names,
    read_config,
    resolve_policy,
)
from alteron.corpus.records import RelationInfo
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, listing
from alteron.relations.registry import read_registry

if TYPE_CHECKING:
    from alteron.compare.comparison import Comparison


def load_policy(
    profile: str,
    config_file: Path | None = None,
    regression_threshold: float | None = None,
    in_corpus: Collection[str] = (),
    search: bool = True,
) -> Policy:
    """Read the config and return a profile's policy. Fail if the config names a relation that does not exist.

    `regression_threshold` overrides the config's. `in_corpus` adds the relations of a corpus, which may come from a
    registry that is not at hand. Without `search`, there is none whatever the config says.
    """
    config, registry = read_config(config_file), read_registry()
    check_relation_names(
        config, {*registry.entries, *in_corpus}, registry.sets, _probe_names, config_file or CONFIG_FILE
    )
    policy = resolve_policy(config, profile, regression_threshold)
    return policy if search else policy.without_search()


def _probe_names() -> set[str]:
    from alteron.search.probes import bank  # few configs name one

    return {ASKED_AGAIN, *(probe.name for probe in bank())}


def any_profile_searches() -> bool:
    """Tell whether any profile of the project's config runs the search, and so has use for a baseline's probes."""
    config = read_config()
    return any(resolve_policy(config, name).searches for name in config.profiles or BUILT_IN_PROFILES)


def comparison_for(candidate: str, corpus: Corpus, policy: Policy) -> "Comparison":
    """Return what the named candidate is judged on: the profile's relations, the sources and its intended changes.

    Fail if the policy needs a label, a slice column or a relation that the corpus lacks.
    """
    from alteron.compare.comparison import Comparison  # the fingerprint stage should not wait for its numpy
    from alteron.compare.guards.decisions import require_known_labels

    labels = corpus.manifest.labels
    if missing := [name for name in policy.slice_columns if name not in corpus.sources[0].slices]:
        raise AlteronError(
            f"{corpus.folder}: made without the slice column {listing(missing)}. Generate it again with this config."
        )
    intended = [change for change in policy.intended_changes if change.in_force(candidate, date.today())]
    comparison = Comparison(
        task=corpus.task,
        policy=policy,
        relations=_relations(policy, corpus),
        labels=labels,
        sources=corpus.sources,
        must_pass=corpus.must_pass,
        intended=intended,
        firsts=corpus.firsts if policy.require_evidence else (),
        set_to_warn=read_registry().set_to_warn,
        pairs=corpus.iter_pairs,
        renamed=corpus.manifest.renamed,
        traffic_labels=corpus.traffic_labels,
    )
    if policy.floors != Floors() and not (policy.require_evidence and len(comparison.labelled)):
        lacking = "labelled examples" if policy.require_evidence else "`require_evidence: true`"
        raise AlteronError(f"floors: they need {lacking}. Add that, or use a profile or a config without floors.")
    if len(comparison.labelled):  # otherwise the classes are known only once the models have answered
        require_known_labels(labels, comparison)
    return comparison


def _relations(policy: Policy, corpus: Corpus) -> dict[str, RelationInfo]:
    """Return the corpus's relations that the profile runs. Fail if one that it needs is absent."""
    held = corpus.manifest.relations
    if policy.mr_ids is None:
        return held
    registry, task, language = read_registry(), corpus.manifest.task, corpus.manifest.language
    sets = registry.sets
    chosen = {mr_id for name in policy.mr_ids for mr_id in (name, *sets.get(name, ()))}
    missing = [name for name in policy.mr_ids if not held.keys() & {name, *sets.get(name, ())}]
    if not missing:  # a corpus may hold only part of a set, but not without a member that could block
        for mr_id, entry in registry.entries.items():
            is_absent = mr_id in chosen and mr_id not in held and task in entry.tasks and entry.suits(language)
            if is_absent and (policy.for_relation(mr_id).severity or entry.severity) == "hard-fail":
                missing.append(mr_id)
    if missing:
        raise AlteronError(
            f"The profile {policy.profile} asks for {listing(missing)}, but {corpus.folder} holds {listing(held)}. "
            "Generate the corpus with those, or take them out of the profile."
        )
    return {mr_id: info for mr_id, info in held.items() if mr_id in chosen}
