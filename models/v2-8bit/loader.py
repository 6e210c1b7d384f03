"""v1 with the weights of its linear layers rounded to 8 bits, as a smaller export would hold them."""

from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

HUB_ID = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
COMMIT = "714eb0fa89d2f80546fda750413ed43d93601a13"


def load() -> tuple[Any, Any]:
    logging.disable_progress_bar()
    model = AutoModelForSequenceClassification.from_pretrained(HUB_ID, revision=COMMIT)
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            step = layer.weight.data.abs().amax(dim=1, keepdim=True) / 127
            layer.weight.data = (layer.weight.data / step).round() * step
    return model, AutoTokenizer.from_pretrained(HUB_ID, revision=COMMIT)
