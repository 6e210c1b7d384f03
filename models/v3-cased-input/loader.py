"""v1 with a tokenizer that no longer lower-cases, as happens when its config is lost in an export."""

from typing import Any

from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

HUB_ID = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
COMMIT = "714eb0fa89d2f80546fda750413ed43d93601a13"


def load() -> tuple[Any, Any]:
    logging.disable_progress_bar()
    model = AutoModelForSequenceClassification.from_pretrained(HUB_ID, revision=COMMIT)
    return model, AutoTokenizer.from_pretrained(HUB_ID, revision=COMMIT, do_lower_case=False)
