"""Putting a word in the form of the one that it replaces."""

_INFLECTED = ("NNS", "VBD", "VBG", "VBN", "VBZ")


def inflect(lemma: str, tag: str) -> str:
    """The form that a Penn Treebank tag names: "gel" and VBD give "gelled". Not for "be", whose form needs a person."""
    from lemminflect import getInflection

    if tag not in _INFLECTED:
        return lemma
    return str(next(iter(getInflection(lemma, tag)), lemma))
