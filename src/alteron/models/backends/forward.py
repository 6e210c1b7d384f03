"""A transformers model's logits: by the tuned path where that has matched plain PyTorch, else by plain PyTorch."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256
from math import ceil
from typing import Any

import torch
from torch import Tensor, backends

from alteron.models.backends.anatomy import dissect
from alteron.models.backends.backend import NOTICES
from alteron.models.backends.recipe import plain_torch
from alteron.models.backends.tokens import Features
from alteron.models.backends.tuned import TunedClassifier

_CHECKED = 4  # inputs a check
# A probability moves by at most half of what the logits do, so this keeps it within 1e-4.
_TOLERANCE = 2e-4


def precision() -> str:
    """Return PyTorch's settings for fp32 matrix products, such as TF32, as text for the cache key."""
    products = [getattr(each, "matmul", None) for each in (backends.cuda, backends.mkldnn)]
    return str([getattr(each, "fp32_precision", None) for each in products])


class ForwardPass:
    """A transformers model's forward pass: by the tuned path while that matches plain PyTorch, else by plain."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._anatomy = None if plain_torch() or model.training else dissect(model)
        self._tuned: TunedClassifier | None = None
        self._checked_length = 0

    def logits(self, longest_first: Sequence[Features]) -> Tensor:
        """Return a row of logits for each token sequence, without gradients and in the model's own precision."""
        # A caller's autocast would lower the precision in which the model ships.
        with torch.inference_mode(), torch.autocast(self._model.device.type, enabled=False):
            return self._logits(longest_first)

    def digest(self) -> str | None:
        """Return a hash of all that decides the logits of a token sequence, or None if other code may have a say.

        Only a model on the tuned path is known to be no more than its class, its settings and its weights.
        """
        if not self._anatomy:
            return None
        model, settings = self._model, self._model.config.to_dict()
        for name in "_name_or_path", "transformers_version":
            settings.pop(name, None)
        modes = [module.training for module in model.modules()]
        hashed = sha256(f"{model} {sorted(settings.items())} {modes}".encode())
        for _, tensor in (*model.named_parameters(), *model.named_buffers()):
            hashed.update(tensor.detach().cpu().contiguous().numpy())
        return hashed.hexdigest()

    def _logits(self, longest_first: Sequence[Features]) -> Tensor:
        # Errors grow with length, so the check is made again whenever the inputs have doubled in it.
        if self._anatomy and len(longest_first[0]["input_ids"]) > 2 * self._checked_length:
            self._check(longest_first[:: ceil(len(longest_first) / _CHECKED)])
        masks = (row.get("attention_mask", ()) for row in longest_first)
        if self._tuned and all(map(all, masks)) and longest_first[-1]["input_ids"]:
            return self._tuned.logits(longest_first)
        return self._plain(longest_first)

    def _plain(self, batch: Sequence[Features]) -> Tensor:
        # Padding on the left would shift the positions of the real tokens, and so change the answer.
        width = max(len(row["input_ids"]) for row in batch)
        fill = {"input_ids": self._tokenizer.pad_token_id, "token_type_ids": self._tokenizer.pad_token_type_id}
        padded = {
            name: [row[name] + [fill.get(name, 0)] * (width - len(row[name])) for row in batch] for name in batch[0]
        }
        tensors = {name: torch.tensor(values, device=self._model.device) for name, values in padded.items()}
        logits: Tensor = self._model(**tensors).logits
        return logits.float()

    def _check(self, sample: Sequence[Features]) -> None:
        """Run a sample both ways, and give the tuned path up, with a notice, if it fails or its logits differ."""
        assert self._anatomy
        expected = self._plain(sample)
        try:
            self._tuned = self._tuned or TunedClassifier(self._anatomy)
            gap = (self._tuned.logits(sample) - expected).abs().max().item()
            fault = None if gap <= _TOLERANCE or expected.isnan().any() else f"its logits were off by {gap:.1e}"
        except (AttributeError, RuntimeError, TypeError) as error:  # oneDNN's operators are no public interface
            fault = f"it raised {type(error).__name__}"
        self._checked_length = len(sample[0]["input_ids"])
        if fault:
            self._anatomy = self._tuned = None
            NOTICES.append(f"The tuned path does not suit this model ({fault}), so it runs in plain PyTorch.")
