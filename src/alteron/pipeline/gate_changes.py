"""Saying how the pipeline's policy and data differ from those under which its baseline was accepted."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from heapq import nsmallest
from typing import Any

from alteron.config.params import Params
from alteron.config.policy import BUILT_IN_PROFILES, DEFAULT_PROFILE, Config, Policy, read_config, resolve_policy
from alteron.config.schema import parse
from alteron.corpus.store import Corpus
from alteron.errors import listing
from alteron.pipeline.record import Acceptance, AcceptedGate
from alteron.relations.registry import read_registry
from alteron.run import layout
from alteron.sources.source import Source
from alteron.storage.hashing import hash_value

_ROWS_KEPT = 300  # hashes of labelled rows in the record
_RELATION_SETTINGS = {"severity": "severity", "expectation": "expectation", "n_struck": "number of struck pairs"}


def describe_gate(corpus: Corpus) -> AcceptedGate:
    """Return the project's present policy, corpus settings and hashes of its data, as accepted.json keeps them."""
    config, sets, manifest = read_config(), read_registry().sets, corpus.manifest
    named = {name for profile in config.profiles.values() for name in profile.mr_ids or ()}
    kept = ("expectation", "severity", "n_pairs", "n_struck")
    relations = {mr_id: {key: asdict(info)[key] for key in kept} for mr_id, info in manifest.relations.items()}
    rows, set_to_warn = _hash_rows(corpus.sources), read_registry().set_to_warn
    return AcceptedGate(
        config=config.model_dump(mode="json", exclude_unset=True),
        sets={name: list(sets[name]) for name in sorted(named & sets.keys())},
        corpus={"task": manifest.task, "language": manifest.language, "seed": manifest.seed, "relations": relations}
        | ({"what mrs/ sets to warn": set_to_warn} if set_to_warn else {}),
        n_rows=len(rows),
        rows_sha256=hash_value(sorted(rows)),
        rows=nsmallest(_ROWS_KEPT, rows),
        must_pass=sorted(_hash_rows(corpus.must_pass)),
    )


def gate_changes(record: Acceptance, params: Params, policy: Policy, corpus: Corpus) -> Iterator[str]:
    """Yield a phrase for each way in which the versions, policy, relations or data differ from those in `record`.

    A change is named whether it makes the gate easier or harder.
    """
    before, now = record.gate, describe_gate(corpus)
    if params.baseline != record.baseline:
        yield _describe_change("the baseline", record.baseline, params.baseline)
    pinned_before = record.reference if record.reference != record.baseline else None
    pinned = params.reference if params.reference != params.baseline else None
    if pinned != pinned_before:
        yield _describe_change("the pinned reference", pinned_before, pinned)

    config = parse(Config, before.config, layout.ACCEPTED)
    profile = policy.profile if policy.profile in {*config.profiles, *BUILT_IN_PROFILES} else DEFAULT_PROFILE
    yield from _differences(_settings(resolve_policy(config, profile)), _settings(policy))
    for name in policy.mr_ids or ():
        if name in before.sets and before.sets[name] != now.sets.get(name):
            yield _describe_change(f"the set {name}", before.sets[name], now.sets.get(name))
    yield from _corpus_changes(before, now)
    yield from _data_changes(before, now, corpus)


def _hash_rows(sources: Iterable[Source]) -> list[str]:
    return [hash_value([source.texts, source.label])[:12] for source in sources]


def _settings(policy: Policy) -> dict[str, Any]:
    """Return the policy's settings by name, with each intended change as the fall that it allows."""
    intended = {f"of {each.relation or each.label}": each.max_drop for each in policy.intended_changes}
    return policy.model_dump(mode="json", exclude={"profile", "intended_changes"}) | {"intended fall": intended}


def _corpus_changes(before: AcceptedGate, now: AcceptedGate) -> Iterator[str]:
    """Yield a phrase for each changed setting of the corpus, and each relation that was added, removed or changed."""
    old, new = (json.loads(json.dumps(gate.corpus)) for gate in (before, now))  # copies, with tuples as lists
    old_relations, new_relations = old.pop("relations"), new.pop("relations")
    if removed := sorted(old_relations.keys() - new_relations.keys()):
        yield f"relations removed: {listing(removed, most=60)}"
    if added := sorted(new_relations.keys() - old_relations.keys()):
        yield f"relations added: {listing(added)}"
    yield from _differences(old, new)
    same_inputs = before.rows_sha256 == now.rows_sha256 and old == new
    for mr_id in sorted(old_relations.keys() & new_relations.keys()):
        was, found = old_relations[mr_id], new_relations[mr_id]
        for key, name in _RELATION_SETTINGS.items():
            yield from _differences({f"{mr_id}'s {name}": was[key]}, {f"{mr_id}'s {name}": found[key]})
        # Other rows give other pairs, so then only a fall that the rows do not explain is named.
        halved = 2 * found["n_pairs"] * before.n_rows < was["n_pairs"] * now.n_rows
        if halved or (same_inputs and found["n_pairs"] + found["n_struck"] != was["n_pairs"] + was["n_struck"]):
            yield _describe_change(f"{mr_id}'s number of pairs", was["n_pairs"], found["n_pairs"])


def _data_changes(before: AcceptedGate, now: AcceptedGate, corpus: Corpus) -> Iterator[str]:
    """Yield a phrase if the labelled rows have changed, and one each for must-pass examples lost and added."""
    if before.rows_sha256 != now.rows_sha256:
        gone = len(set(before.rows).difference(_hash_rows(corpus.sources)))
        sample = f"{len(before.rows):,}" if len(before.rows) == before.n_rows else f"a sample of {len(before.rows):,}"
        lost = f", with {gone:,} of {sample} removed or changed" if gone else ""
        yield f"the data has {now.n_rows:,} rows (was {before.n_rows:,}{lost})"
    if gone := len(set(before.must_pass) - set(now.must_pass)):
        yield f"must-pass examples removed or changed: {gone:,}"
    if added := len(set(now.must_pass) - set(before.must_pass)):
        yield f"must-pass examples added: {added:,}"


def _differences(before: Mapping[str, Any], now: Mapping[str, Any], above: str = "") -> Iterator[str]:
    """Yield a phrase for each value that differs between two nested mappings. `above` names their own place."""
    for key in dict.fromkeys([*before, *now]):
        was, found = before.get(key), now.get(key)
        separator = " " if " " in above else "."
        name = f"{above}{separator}{key}" if above else key
        if isinstance(was, dict) or isinstance(found, dict):
            yield from _differences(was or {}, found or {}, name)
        elif was != found:
            yield _describe_change(name, was, found)


def _describe_change(name: str, was: object, found: object) -> str:
    def shown(value: object) -> str:
        if value is None:
            return "not set"
        return value if isinstance(value, str) else json.dumps(value)

    return f"{name} is {shown(found)} (was {shown(was)})"
