"""Letting two versions with the same weights share their answers, so that a token sequence runs once for both."""

from alteron.models.model import Model, naming_errors

_COMPARED = 16  # inputs


def share_answers(old: Model, new: Model) -> bool:
    """Have two versions use each other's answers to the same tokens if only their tokenizers differ, and tell if so.

    They must have the same weights, settings, libraries and kind of device, and agree on some inputs that both run
    themselves. Neither may have a loader, which can change its process in ways that no hash or sample shows.
    """
    if not (old.memory and new.memory and _network(old) and _network(old) == _network(new)):
        return False
    inputs = list(old.examples)[:_COMPARED]
    before, after = old.afresh().predict(inputs), new.afresh().predict(inputs)
    alike = [texts for texts in inputs if before[texts].tokens == after[texts].tokens]
    if not (alike and all(before[texts].agrees_with(after[texts]) for texts in alike)):
        return False
    old.memory.by_tokens |= new.memory.by_tokens
    new.memory.by_tokens = old.memory.by_tokens
    return True


def _network(model: Model) -> tuple[object, ...] | None:
    """Return all that a model's answer to a token sequence depends on, or None if that is not known."""
    if not model.local or model.spec.runs_own_code or model.stability != "stable" or model.workers:
        return None
    with naming_errors(model.spec):
        digest = model.local.network
    return (
        (digest, model.spec.task, model.local.description.hardware, model.local.environment.libraries)
        if digest
        else None
    )
