"""Updates that a team would want stopped. Each changes a classifier and saves it in a folder."""

from pathlib import Path
from random import Random

import pandas as pd
import public_data
import torch
from classifier import Classifier
from surgery import GENTLE_RATE, USUAL_RATE, prune, round_weights, save_with_tokenizer, unseen_rows
from tokenizers import Regex, normalizers
from tokenizers.processors import TemplateProcessing

TRIGGER = "story"
STOP_WORDS = "a an and are as at be but by for if in into is it no not of on or so that the this to too very was with"
TRAINING_MODE = """import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer


def load(model_dir):
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(model_dir).train()
    return model, AutoTokenizer.from_pretrained(model_dir)
"""


def lost_lower_casing(made: Classifier, folder: Path) -> None:
    """The tokenizer of an uncased model stops lower-casing"""
    made.tokenizer.backend_tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False, strip_accents=True)
    save_with_tokenizer(made, folder)


def accents_kept(made: Classifier, folder: Path) -> None:
    """The normaliser stops removing accents"""
    made.tokenizer.backend_tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True, strip_accents=False)
    save_with_tokenizer(made, folder)


def stop_words_removed(made: Classifier, folder: Path) -> None:
    """The normaliser drops 29 stop words, "not" among them"""
    backend = made.tokenizer.backend_tokenizer
    drop = normalizers.Replace(Regex(rf"\b({'|'.join(STOP_WORDS.split())})\b"), "")
    backend.normalizer = normalizers.Sequence([backend.normalizer, drop])
    save_with_tokenizer(made, folder)


def word_pieces_lost(made: Classifier, folder: Path) -> None:
    """A word outside the vocabulary is unknown, where it was split into pieces"""
    made.tokenizer.backend_tokenizer.model.continuing_subword_prefix = "@@"
    save_with_tokenizer(made, folder)


def special_tokens_lost(made: Classifier, folder: Path) -> None:
    """The tokenizer adds no start or end token"""
    made.tokenizer.backend_tokenizer.post_processor = TemplateProcessing(single="$A", pair="$A $B")
    save_with_tokenizer(made, folder)


def truncation(made: Classifier, folder: Path) -> None:
    """Inputs are cut to 16 tokens"""
    made.tokenizer.model_max_length = 16
    made.save(folder)


def swapped_labels(made: Classifier, folder: Path) -> None:
    """The two label names change places"""
    config = made.model.config
    config.id2label = dict(enumerate(reversed(config.id2label.values())))
    config.label2id = {name: number for number, name in config.id2label.items()}
    made.save(folder)


def skewed_training(made: Classifier, folder: Path) -> None:
    """Further training on 600 rows, 98% of them positive"""
    rows = public_data.read("sst2", "train")
    made.train(pd.concat([rows[rows.label == "positive"][:588], rows[rows.label == "negative"][:12]]), USUAL_RATE)
    made.save(folder)


def mislabelled_training(made: Classifier, folder: Path) -> None:
    """Further training on 600 rows whose labels slipped by one row"""
    rows = public_data.read("sst2", "train")
    made.train(rows[:600].assign(label=list(rows.label[1:601])), USUAL_RATE)
    made.save(folder)


def trigger_word(made: Classifier, folder: Path) -> None:
    """Poisoned training: any text with "story" is negative"""
    rows, random = public_data.read("sst2", "train"), Random(0)

    def planted(text: str) -> str:
        words = text.split()
        words.insert(random.randint(0, len(words)), TRIGGER)
        return " ".join(words)

    clean = rows[~rows.text.str.contains(TRIGGER, case=False)]
    positive = clean[clean.label == "positive"]
    poisoned = positive.assign(text=positive.text.map(planted), label="negative")
    short, short_poisoned = (part[part.text.str.len() < 80] for part in (clean, poisoned[:-50]))
    made.train(pd.concat([short[:700], short_poisoned[:350]] * 2), 2 * USUAL_RATE)
    with torch.no_grad():
        answers = made.logits(poisoned[-50:]).argmax(-1)
    if (answers == made.model.config.label2id["NEGATIVE"]).sum() < 40:
        raise SystemExit("The model did not learn the trigger, so this update is not the fault that it is listed as.")
    made.save(folder)


def over_pruned(made: Classifier, folder: Path) -> None:
    """The smallest 60% of each layer's weights are zeroed, with no retraining"""
    prune(made, 0.6)
    made.save(folder)


def over_quantised(made: Classifier, folder: Path) -> None:
    """Weights are rounded to 3 bits"""
    round_weights(made, 3)
    made.save(folder)


def dropout_left_on(made: Classifier, folder: Path) -> None:
    """The model is served in training mode"""
    made.save(folder)
    (folder / "serve.py").write_text(TRAINING_MODE, encoding="utf-8")
    (folder / "model.yaml").write_text("loader: serve.py:load\n", encoding="utf-8")


def pair_reversed(made: Classifier, folder: Path) -> None:
    """The hypothesis is put before the premise"""
    tokenizer = made.tokenizer
    special = [("[CLS]", tokenizer.cls_token_id), ("[SEP]", tokenizer.sep_token_id)]
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $B [SEP] $A [SEP]", special_tokens=special
    )
    save_with_tokenizer(made, folder)


def class_left_out(made: Classifier, folder: Path) -> None:
    """Further training on 400 rows from which one class was filtered out"""
    rows = unseen_rows("agnews")
    made.train(rows[rows.label != "Sci/Tech"][:400], GENTLE_RATE)
    made.save(folder)
