"""Finding out whether a model's answer depends on more than its input."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest

from alteron.console import say
from alteron.models.cache.memory import Memory
from alteron.models.cache.store import ProbeNote
from alteron.models.model import Model
from alteron.models.provenance import Stability
from alteron.task.inputs import Texts
from alteron.task.output import Output

_MOST_INPUTS = 32
_FEWEST_INPUTS = 4
_ASKED_AGAIN, _ASKED_AGAIN_ELSEWHERE = 32, 4  # a server may charge for each
_CHARACTERS = 6000  # so that long texts do not make the probe cost more than a look


def probe_model(model: Model, inputs: Sequence[Texts]) -> Model:
    """Test whether a model is stable, batch-dependent or random, and return it set up to match.

    Up to 32 of the first inputs are run, unless the cache has a note of the result. A batch-dependent model then gets a
    batch size of 1, unless it has `force_batching`. Only a model that repeats itself gets a memory; the cached answers
    of any other are dropped.
    """
    totals = accumulate(sum(map(len, texts)) for texts in inputs[:_MOST_INPUTS])
    n_fitting = sum(1 for total in totals if total <= _CHARACTERS)
    sample = inputs[: max(_FEWEST_INPUTS, n_fitting)]
    memory = _checked_memory(model, [*inputs, *model.examples])
    model = replace(model, stability=memory.recall_stability(sample) or _stability(model, sample))
    # Dynamic int8 quantisation, for one, scales each input by the largest activation in its batch.
    if model.stability == "batch-dependent" and not model.spec.options.force_batching:
        model = replace(model, batch_size=1)
    if not model.repeats_itself:
        memory.forget()
        return model
    # Another corpus's probe may have missed what this one found, and kept answers that were made in batches.
    if any(size != model.batch_size for size in memory.recall_batch_sizes()):
        memory.forget()
        memory = _new_memory(model)
    memory.keep_note(sample, ProbeNote(model.stability, model.batch_size))
    return replace(model, memory=memory)


def _new_memory(model: Model) -> Memory:
    return Memory(model.cache_key, model.spec, model.accesses)


def _checked_memory(model: Model, inputs: Sequence[Texts]) -> Memory:
    """Return the model's memory, emptied if the model now answers a few of its cached inputs differently.

    That catches what no key can cover: a variable, a file that native code reads, or a service that has changed.
    """
    memory = _new_memory(model)
    recalled = memory.recall(inputs)
    asked = _classes_in_turn(recalled)[: _ASKED_AGAIN if model.local else _ASKED_AGAIN_ELSEWHERE]
    if not asked:
        return memory
    before = model.with_data_labels({texts: recalled[texts] for texts in asked})
    batch_size = 1 if 1 in memory.recall_batch_sizes() else model.batch_size
    if _agree(before, replace(model, batch_size=batch_size).predict(asked)):
        return memory
    say(f"{model.spec.version} no longer gives the answers that were cached, so all its inputs run again.", "yellow")
    memory.forget()
    return _new_memory(model)


def _classes_in_turn(answers: Mapping[Texts, Output]) -> list[Texts]:
    """Order inputs so that the first few hold every label. A broken model often keeps the answers of one."""
    by_label = defaultdict(list)
    for texts, answer in answers.items():
        by_label[answer.label].append(texts)
    return [texts for row in zip_longest(*by_label.values()) for texts in row if texts]


def _stability(model: Model, sample: Sequence[Texts]) -> Stability:
    """Return the model's stability, found by running the sample in batches, then again, then one at a time."""
    one_at_a_time = replace(model, batch_size=1)
    batched = model.predict(sample)
    if not _agree(batched, model.predict(sample)):
        return "random"
    if _agree(batched, alone := one_at_a_time.predict(sample)):
        return "stable"
    # Randomness may be what the first repeat happened to miss.
    return "batch-dependent" if _agree(alone, one_at_a_time.predict(sample)) else "random"


def _agree(first: Mapping[Texts, Output], second: Mapping[Texts, Output]) -> bool:
    return all(prediction.agrees_with(second[texts]) for texts, prediction in first.items())
