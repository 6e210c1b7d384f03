"""Real transformers models, small enough to make in a test."""

import shutil
import warnings
from pathlib import Path

import torch
import transformers

import toy
from alteron.models.backends import huggingface

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
LABELS = ["negative", "positive"]
TEXTS = [text for text, _ in toy.REVIEWS[:12]] + ["film", "the film was boring " * 3, "the hotel was superb " * 50]


def save_tiny(folder, family="Bert", head="ForSequenceClassification", labels=LABELS, layers=1, **options):
    """A small model with random weights, and a tokenizer that states no length limit."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "was", ".", *toy.THINGS, *toy.GOOD, *toy.BAD]
    options = {"do_lower_case": True} | options
    tokenizer = transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)}, **options)
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=16,
        embedding_size=16,
        hidden_dim=16,
        max_position_embeddings=32,
        initializer_range=0.5,
        pad_token_id=0,
        id2label=dict(enumerate(labels)),
    )
    torch.manual_seed(0)
    getattr(transformers, f"{family}{head}")(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def agreeing_reviews(folder):
    """The weights are random, so the model's own answers serve as the truth."""
    answers = huggingface.load(str(folder), None, None, toy.TOPIC).predict([(text,) for text, _ in toy.REVIEWS], None)
    rows = [(text, answer.label) for (text,), answer in answers]
    assert {label for _, label in rows} == set(LABELS)
    return rows


class _Output(torch.nn.Module):
    def __init__(self, model, names, softmax):
        super().__init__()
        self.model, self.names, self.softmax = model, names, softmax

    def forward(self, *values):
        output = self.model(**dict(zip(self.names, values, strict=True)))[0]
        return output.softmax(-1) if self.softmax else output


def export(
    source, folder, names=INPUTS, dtype=torch.int64, dynamic=(0, 1), head="ForSequenceClassification", softmax=False
):
    """Export `source` with its tokenizer and config. An axis that is not dynamic is 3 rows or 32 tokens."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    model = getattr(transformers, f"AutoModel{head}").from_pretrained(source, attn_implementation="eager")
    example = torch.ones(3, 32 if 1 not in dynamic else 8, dtype=dtype)
    example[0, -1] = 0  # so that the trace includes the handling of padding
    file = Path(folder, "model.onnx")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Output(model, names, softmax).eval(),
            tuple(example.clone() for _ in names),
            file,
            input_names=list(names),
            output_names=["logits"],
            dynamic_axes={name: {axis: f"axis{axis}" for axis in dynamic} for name in names},
            dynamo=False,
        )
    return file
