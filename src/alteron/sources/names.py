"""The usual names of columns and splits. The first of each kind is the one that messages use."""

from alteron.task.labels import INVISIBLE
from alteron.task.task import Shape

TEXT = (
    *("text", "sentence", "review", "review_text", "content", "body", "tweet", "tweet_text", "message"),
    *("comment", "comment_text", "document", "utterance", "sms"),
)
TOKENS = ("tokens", "words")
PREMISE = ("premise", "sentence1", "sentence_1", "sentence_a", "text1", "text_a")
HYPOTHESIS = ("hypothesis", "sentence2", "sentence_2", "sentence_b", "text2", "text_b")
_PASSAGE = ("passage", "document", "doc", "text", "sentence", "answer", "context", "response")
PAIRS = (
    (("text",), ("text_pair",)),
    (PREMISE, HYPOTHESIS),
    (("question1", "question_1"), ("question2", "question_2")),
    (("query", "question"), _PASSAGE),
)
"""Names for a pair's first text, each with those for its second."""

LABEL = (
    *("label", "labels", "gold_label", "sentiment", "polarity", "category", "class", "target", "topic", "intent"),
    "stance",
)
OPINION = ("sentiment", "polarity", "stance")
"""Beside one of these, `target` is what the opinion is about."""
_RARER_LABEL = ("cats", "tags", "categories", "topics", "intents", "emotion", "emotions", "is_duplicate")
SCORE = ("score", "rating", "stars", "similarity", "similarity_score", "relatedness_score", "relevance")
SPANS = ("entities", "ents", "spans", "ner_tags", "ner", "bio_tags")
LABELS_BY_SHAPE: dict[Shape, tuple[tuple[str, ...], ...]] = {
    "class": (LABEL, _RARER_LABEL),
    "labels": (LABEL, _RARER_LABEL),
    "number": (("label", *SCORE), LABEL),
    "spans": (*((name,) for name in SPANS), ("label", "labels", "tags")),
}
"""Groups of names for the label. A later group counts only where a table has no name of an earlier one."""

ANY_TEXT = frozenset((*TEXT, *TOKENS, *(name for pair in PAIRS for names in pair for name in names)))
ANY_LABEL = frozenset((*LABEL, *_RARER_LABEL, *SCORE, *SPANS))

EVALUATION = ("test", "val", "dev", "eval")
"""How the names of the splits that are not for training begin."""


def plain_name(name: str) -> str:
    """Return the form in which column names are compared: in lower case, with "_" for spaces and nothing invisible."""
    return "_".join(name.translate(INVISIBLE).casefold().split())
