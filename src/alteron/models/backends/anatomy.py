"""The parts of a BERT-like classifier, if it is exactly as transformers builds it."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

_BERT_LIKE = ("Bert", "Camembert", "Electra", "Roberta", "XLMRoberta")


@dataclass(frozen=True)
class Layer:
    """The linear layers and the norms of one transformer block: its attention, and then its feed-forward part."""

    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    output: nn.Linear
    attention_norm: nn.LayerNorm
    expand: nn.Linear
    contract: nn.Linear
    final_norm: nn.LayerNorm


@dataclass(frozen=True)
class Anatomy:
    """The parts of a BERT-like classifier that the tuned path runs, under the same names for every family."""

    embeddings: nn.Module
    layers: list[Layer]
    heads: int
    classify: Callable[[Tensor], Tensor]
    """From the last layer's output at the first position, which is all that the classifier reads, to logits."""


def dissect(model: Any) -> Anatomy | None:
    """Return a BERT-like classifier's parts. None for another architecture, one not in fp32, or an altered model."""
    family = type(model).__name__.removesuffix("ForSequenceClassification")
    config, base = model.config, model.base_model
    if family not in (*_BERT_LIKE, "DistilBert") or not _is_as_built(model):
        return None
    if family == "DistilBert":
        layers = list(map(_distilled_layer, base.transformer.layer))
        activation, classify = config.activation, nn.Sequential(model.pre_classifier, nn.ReLU(), model.classifier)
    elif config.is_decoder or hasattr(base, "embeddings_project"):
        return None
    else:
        layers = list(map(_bert_layer, base.encoder.layer))
        pooler = [base.pooler] if family == "Bert" else []
        activation, classify = config.hidden_act, nn.Sequential(nn.Unflatten(0, (-1, 1)), *pooler, model.classifier)
    if not layers or activation != "gelu":
        return None
    return Anatomy(base.embeddings, layers, config.num_attention_heads, classify)


def _is_as_built(model: Any) -> bool:
    """Tell whether a model has just the modules that transformers builds, in fp32 and on one device.

    A hook, an adapter, a quantised layer or a replaced method may matter on inputs that no check has seen.
    """
    for module in model.modules():
        kind = type(module)
        homes = kind.__module__, kind.forward.__module__
        if not all(home.startswith(("torch.nn.modules.", "transformers.")) for home in homes):
            return False
        if module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module):
            return False
    with torch.device("meta"):
        if _parts(model) != _parts(type(model)(deepcopy(model.config))):
            return False
    weights = list(model.parameters())
    same_place = len({weight.device for weight in weights}) == 1
    return same_place and all(type(weight) is nn.Parameter and weight.dtype == torch.float32 for weight in weights)


def _parts(model: nn.Module) -> list[object]:
    kinds = [(name, type(module)) for name, module in model.named_modules()]
    return [*kinds, *((name, weight.shape) for name, weight in model.named_parameters())]


def _bert_layer(layer: Any) -> Layer:
    own, merge, output = layer.attention.self, layer.attention.output, layer.output
    expand = layer.intermediate.dense
    return Layer(own.query, own.key, own.value, merge.dense, merge.LayerNorm, expand, output.dense, output.LayerNorm)


def _distilled_layer(layer: Any) -> Layer:
    own, ffn = layer.attention, layer.ffn
    return Layer(
        own.q_lin, own.k_lin, own.v_lin, own.out_lin, layer.sa_layer_norm, ffn.lin1, ffn.lin2, layer.output_layer_norm
    )
