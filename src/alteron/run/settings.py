"""From the options of `check` to a policy and a corpus's parameters."""

from collections.abc import Sequence
from pathlib import Path

from alteron.config.params import CorpusParams, corpus_params
from alteron.config.policy import Policy
from alteron.run.policy import load_policy


def resolve_settings(
    origin: str,
    *,
    profile: str,
    config: Path | None,
    regression_threshold: float | None,
    mr_ids: Sequence[str] | None,
    **corpus: object,
) -> tuple[Policy, CorpusParams]:
    """`corpus` holds the other fields of CorpusParams. None stands for an option that was not given."""
    policy = load_policy(profile, config, regression_threshold)
    if mr_ids is not None:  # the option beats the profile
        policy = policy.model_copy(update={"mr_ids": None})
    return policy, corpus_params(origin, mr_ids=policy.mr_ids if mr_ids is None else mr_ids, **corpus)
