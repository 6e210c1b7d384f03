"""A BERT-like classifier's own weights and precision, with less arithmetic and faster matrix products.

A batch is one matrix with a row for each real token, so nothing is spent on padding. Only attention needs to know where
a sequence ends, and it takes the sequences of each length together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from inspect import signature
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional

from alteron.models.backends.anatomy import Anatomy, Layer
from alteron.models.backends.tokens import Features

_Shapes = Sequence[tuple[int, int]]
"""For each run of equally long sequences, how many they are and their length."""


def prefers_onednn() -> bool:
    """Tell whether to multiply matrices with oneDNN, which is so on a CPU with AVX-512.

    PyTorch's default, MKL, leaves AVX-512 unused on AMD's processors. Where there is only AVX2, it is the faster.
    """
    return torch.backends.cpu.get_cpu_capability() == "AVX512"


class _Product:
    """Linear layers that share their input, as one. oneDNN lays the weights out once, and fuses what follows."""

    def __init__(self, *layers: nn.Linear) -> None:
        self._weight = torch.cat([layer.weight for layer in layers]) if len(layers) > 1 else layers[0].weight
        self._bias = torch.cat([layer.bias for layer in layers])
        self._onednn = self._weight.is_cpu and prefers_onednn()
        if self._onednn:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 1024)

    def __call__(self, rows: Tensor, gelu: bool = False) -> Tensor:
        if self._onednn:
            after: tuple[str, list[float], str] = ("gelu", [], "none") if gelu else ("none", [], "")
            fused: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, *after)
            return fused
        product = functional.linear(rows, self._weight, self._bias)
        if gelu:
            torch.ops.aten.gelu_(product)  # in place, since this is the largest matrix
        return product


class _Block:
    """One transformer block, which runs on a matrix with a row for each token."""

    def __init__(self, layer: Layer, heads: int, last: bool) -> None:
        self._layer, self._heads, self._last = layer, heads, last
        self._project = _Product(layer.query) if last else _Product(layer.query, layer.key, layer.value)
        self._output, self._expand, self._contract = map(_Product, (layer.output, layer.expand, layer.contract))

    def __call__(self, rows: Tensor, shapes: _Shapes) -> Tensor:
        """Return the block's output for each token or, from the last block, for each sequence's first token only."""
        if self._last:
            rows, context = self._attend_from_first(rows, shapes)
        else:
            context = self._attend(rows, shapes)
        rows = self._layer.attention_norm(self._output(context).add_(rows))
        normed: Tensor = self._layer.final_norm(self._contract(self._expand(rows, gelu=True)).add_(rows))
        return normed

    def _attend(self, rows: Tensor, shapes: _Shapes) -> Tensor:
        contexts = []
        for run in _runs(self._project(rows), shapes):
            query, key, value = torch.unflatten(run, 2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
            context = functional.scaled_dot_product_attention(query, key, value)
            contexts.append(context.transpose(1, 2).reshape(-1, rows.shape[1]))
        return torch.cat(contexts) if len(contexts) > 1 else contexts[0]

    def _attend_from_first(self, rows: Tensor, shapes: _Shapes) -> tuple[Tensor, Tensor]:
        """Return each sequence's first row, and its attention over the sequence, without making keys or values.

        q·(Kx + b) is (Kᵀq)·x plus a constant that softmax ignores, and the weighted mean of Vx + b is V times the
        weighted mean of x, plus b.
        """
        runs, layer = list(_runs(rows, shapes)), self._layer
        first = torch.cat([run[:, 0] for run in runs])
        key, value = (linear.weight.view(self._heads, -1, rows.shape[1]) for linear in (layer.key, layer.value))
        query = self._project(first).view(len(first), self._heads, -1) * key.shape[1] ** -0.5
        sought = torch.split(torch.einsum("bhd,hdw->bhw", query, key), [count for count, _ in shapes])
        means = torch.cat([(each @ run.mT).softmax(-1) @ run for each, run in zip(sought, runs)])
        return first, torch.einsum("bhw,hdw->bhd", means, value).flatten(1) + layer.value.bias


def _runs(rows: Tensor, shapes: _Shapes) -> Iterator[Tensor]:
    """Split the rows into one tensor of (sequences, length, width) for each run of equally long sequences."""
    parts = torch.split(rows, [count * length for count, length in shapes])
    return (part.view(*shape, -1) for part, shape in zip(parts, shapes))


class TunedClassifier:
    """A faster forward pass over a BERT-like classifier's own weights, which uses no padding."""

    @torch.inference_mode()
    def __init__(self, anatomy: Anatomy) -> None:
        self._embedded = signature(anatomy.embeddings.forward).parameters  # DistilBERT takes no token types
        self._anatomy, self._device = anatomy, anatomy.layers[0].query.weight.device
        self._blocks = [_Block(layer, anatomy.heads, layer is anatomy.layers[-1]) for layer in anatomy.layers]

    @torch.inference_mode()
    def logits(self, batch: Sequence[Features]) -> Tensor:
        """Return a row of logits for each unpadded token sequence, in order."""
        embedded = [self._embed(list(run)) for _, run in groupby(batch, lambda row: len(row["input_ids"]))]
        shapes = [(len(run), run.shape[1]) for run in embedded]
        rows = torch.cat([run.flatten(0, 1) for run in embedded])
        for block in self._blocks:
            rows = block(rows, shapes)
        return self._anatomy.classify(rows)

    def _embed(self, run: Sequence[Features]) -> Tensor:
        columns = {name: [row[name] for row in run] for name in run[0] if name in self._embedded}
        tensors = {name: torch.tensor(column, device=self._device) for name, column in columns.items()}
        embedded: Tensor = self._anatomy.embeddings(**tensors)
        return embedded
