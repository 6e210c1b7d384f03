"""Finding out whether a model's answer depends on more than its input."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from alteron.models.backend import Prediction
from alteron.models.model import Model
from alteron.sources.source import Texts

_MOST_INPUTS = 32
_FEWEST_INPUTS = 4
_CHARACTERS = 6000  # so that long texts do not make the probe cost more than a look


def probed(model: Model, inputs: Sequence[Texts]) -> Model:
    """Run some inputs batched, again, and alone. Return the model as it should be run."""
    totals = accumulate(sum(map(len, texts)) for texts in inputs[:_MOST_INPUTS])
    sample = inputs[: max(_FEWEST_INPUTS, sum(total <= _CHARACTERS for total in totals))]
    one_at_a_time = replace(model, batch_size=1)

    batched = model.predict(sample)
    if not _agree(batched, model.predict(sample)):
        return replace(model, stability="random")
    if _agree(batched, alone := one_at_a_time.predict(sample)):
        return model
    if not _agree(alone, one_at_a_time.predict(sample)):  # randomness that the first repeat happened to miss
        return replace(model, stability="random")
    # Dynamic int8 quantisation, for one, scales each input by the largest activation in its batch.
    return replace(model if model.spec.options.force_batching else one_at_a_time, stability="batch-dependent")


def _agree(first: Mapping[Texts, Prediction], second: Mapping[Texts, Prediction]) -> bool:
    return all(prediction.agrees_with(second[texts]) for texts, prediction in first.items())
