"""Steps that the faults and the harmless updates share."""

from pathlib import Path

import pandas as pd
import public_data
import torch
from classifier import Classifier
from transformers import PreTrainedTokenizerFast

USUAL_RATE = 5e-5
GENTLE_RATE = 1e-5


def unseen_rows(name: str) -> pd.DataFrame:
    """From the end of a training file. The pilot's versions learn from its start."""
    return public_data.read(name, "train")[-2000:]


def _matrices(made: Classifier) -> list[torch.Tensor]:
    return [layer.weight.data for layer in made.model.base_model.modules() if isinstance(layer, torch.nn.Linear)]


def prune(made: Classifier, share: float) -> None:
    for weights in _matrices(made):
        weights[weights.abs() < weights.abs().quantile(share)] = 0


def round_weights(made: Classifier, bits: int) -> None:
    for weights in _matrices(made):
        step = weights.abs().amax(dim=1, keepdim=True) / (2 ** (bits - 1) - 1)
        weights.copy_((weights / step).round() * step)


def save_with_tokenizer(made: Classifier, folder: Path) -> None:
    """BERT's tokenizer class rebuilds its steps when it is loaded, so altered steps are saved under the plain class."""
    old = made.tokenizer
    plain = PreTrainedTokenizerFast(
        tokenizer_object=old.backend_tokenizer,
        model_max_length=old.model_max_length,
        model_input_names=["input_ids", "attention_mask"],
        **old.special_tokens_map,
    )
    Classifier(made.model, plain).save(folder)
    pair = "The café is not UNWATCHABLE.", "It was."
    if Classifier.load(folder).tokenizer(*pair)["input_ids"] != old(*pair)["input_ids"]:
        raise SystemExit(f"{folder}: the change to the tokenizer was lost in saving.")
