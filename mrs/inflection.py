"""Putting a word in the form of the one that it replaces."""

_INFLECTED = ("NNS", "VBD", "VBG", "VBN", "VBZ")


def inflect(lemma: str, tag: str) -> str:
    """Return the form of a lemma that a Penn Treebank tag names: "gel" and VBD give "gelled".

    Any tag but a plural's or an inflected verb's leaves the lemma as it is. Not for "be", whose form needs a person.
    """
    from lemminflect import getInflection

    if tag not in _INFLECTED:
        return lemma
    return str(next(iter(getInflection(lemma, tag)), lemma))
