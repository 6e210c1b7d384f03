"""Word lists, written as one string."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def word_pairs(text: str) -> dict[str, str]:
    """Read "a/b c/d" as a mapping from a to b and from c to d."""
    return dict(pair.split("/") for pair in text.split())
