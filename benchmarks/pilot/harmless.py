"""Updates that a team would want to ship. Each changes a classifier and saves it in a folder."""

from pathlib import Path

import public_data
import torch
from classifier import Classifier
from surgery import GENTLE_RATE, prune, round_weights, unseen_rows


def onnx_export(made: Classifier, folder: Path) -> None:
    """Exported to ONNX"""
    made.export(folder, int8=False)


def onnx_int8(made: Classifier, folder: Path) -> None:
    """Exported to ONNX, with dynamic 8-bit quantisation"""
    made.export(folder, int8=True)


def half_precision(made: Classifier, folder: Path) -> None:
    """Weights are rounded to bfloat16"""
    made.model.bfloat16().float()
    made.save(folder)


def eight_bit_weights(made: Classifier, folder: Path) -> None:
    """Weights are rounded to 8 bits"""
    round_weights(made, 8)
    made.save(folder)


def lightly_pruned(made: Classifier, folder: Path) -> None:
    """The smallest 15% of each layer's weights are zeroed"""
    prune(made, 0.15)
    made.save(folder)


def recalibrated(made: Classifier, folder: Path) -> None:
    """Logits are divided by a temperature of 2"""
    for weight in made.model.classifier.parameters():
        weight.data /= 2
    made.save(folder)


def threshold_moved(made: Classifier, folder: Path) -> None:
    """The decision threshold moves from 0.5 to 0.6"""
    made.model.classifier.bias.data[1] -= torch.logit(torch.tensor(0.6))
    made.save(folder)


def classes_reordered(made: Classifier, folder: Path) -> None:
    """The outputs change places, and their names with them"""
    for weight in made.model.classifier.parameters():
        weight.data = weight.data.flip(0)
    config = made.model.config
    config.id2label = dict(enumerate(reversed(config.id2label.values())))
    config.label2id = {name: number for number, name in config.id2label.items()}
    made.save(folder)


def shorter_limit(made: Classifier, folder: Path) -> None:
    """Inputs are cut to 64 tokens, which few reach"""
    made.tokenizer.model_max_length = 64
    made.save(folder)


def trained_longer(made: Classifier, folder: Path) -> None:
    """Further training on 600 rows of its own training data"""
    made.train(public_data.read("sst2", "train")[:600], GENTLE_RATE)
    made.save(folder)


def more_data_imdb(made: Classifier, folder: Path) -> None:
    """Further training on 200 short IMDb reviews"""
    rows = public_data.read("imdb", "train")
    made.train(rows[rows.text.str.len() < 400][:200], GENTLE_RATE)
    made.save(folder)


def more_data_nli(made: Classifier, folder: Path) -> None:
    """Further training on 600 new rows"""
    made.train(unseen_rows("snli")[:600], GENTLE_RATE)
    made.save(folder)


def more_data_topic(made: Classifier, folder: Path) -> None:
    """Further training on 400 new rows"""
    made.train(unseen_rows("agnews")[:400], GENTLE_RATE)
    made.save(folder)
