"""v1 behind a step that cuts a text at its first emoji, as a store for three-byte UTF-8 does."""

from typing import Any

from tokenizers import Regex, normalizers
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

HUB_ID = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
COMMIT = "714eb0fa89d2f80546fda750413ed43d93601a13"


def load() -> tuple[Any, Any]:
    logging.disable_progress_bar()
    tokenizer = AutoTokenizer.from_pretrained(HUB_ID, revision=COMMIT)
    steps = tokenizer.backend_tokenizer
    cut = normalizers.Replace(Regex(r"[\x{10000}-\x{10FFFF}][\s\S]*"), "")
    steps.normalizer = normalizers.Sequence([cut, steps.normalizer])
    return AutoModelForSequenceClassification.from_pretrained(HUB_ID, revision=COMMIT), tokenizer
