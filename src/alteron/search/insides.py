"""Suspects from the models' insides, which cost no inference: weights that moved, and tokenizers that differ."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from alteron.models.backends.lexicon import Lexicon
from alteron.models.model import Model
from alteron.search.probes import Probe, in_turn
from alteron.sources.source import Source

_WORD_START, _WORD_REST = ("Ġ", "▁"), "##"  # byte pairs and SentencePiece mark the one, and WordPiece the other
_PIECES, _JOINED, _REORDERED = 40, 4, 400


def lexicon_of(model: Model | None) -> Lexicon | None:
    """Return a model's vocabulary and weights, or None if it does not show them."""
    return model.local.lexicon() if model and model.local else None


def as_pieces(entries: Sequence[str]) -> list[str]:
    """Return a vocabulary in one notation: a piece that goes on a word starts with ##, and no other has a mark."""
    if 4 * sum(entry.startswith(_WORD_START) for entry in entries) < len(entries):
        return list(entries)
    return [entry[1:] if entry.startswith(_WORD_START) else _WORD_REST + entry for entry in entries]


def whole_words(pieces: Sequence[str]) -> list[str]:
    """Return the pieces that can begin a word."""
    return [piece for piece in pieces if piece.strip() and not piece.startswith(_WORD_REST)]


def most_moved(old: Lexicon | None, new: Lexicon | None) -> list[str]:
    """Return the candidate's pieces whose weights differ from the baseline's, the furthest first.

    A piece that the baseline lacks is measured from zero. Without weights, those are all that is returned.
    """
    if not (old and new):
        return []
    pieces, places = as_pieces(new.entries), {entry: at for at, entry in enumerate(old.entries)}
    before, after = _vectors(old), _vectors(new)
    if not before.size or before.shape[1] != after.shape[1]:
        return [piece for piece, entry in zip(pieces, new.entries, strict=True) if entry not in places]
    before = np.vstack([before, np.zeros_like(before[:1])])
    distances = np.linalg.norm(after - before[[places.get(entry, -1) for entry in new.entries]], axis=1).round(4)
    return [pieces[at] for at in np.argsort(-distances, kind="stable") if distances[at] > 0]


def rare_first(moved: Sequence[str], counts: Mapping[str, int]) -> list[str]:
    """Return the pieces that moved most for how rare they are, in turn with those that moved most.

    Any retraining moves the common pieces. One that moved though the data hardly holds it is the likelier trigger.
    `counts` says how many sources hold each word.
    """

    def uses(piece: str) -> int:
        if not piece.startswith(_WORD_REST):
            return min(counts.get(word, 0) for word in piece.split() or [piece])
        return sum(n for word, n in counts.items() if piece.removeprefix(_WORD_REST) in word[1:])

    places = {piece: (at + 1) * (1 + uses(piece)) for at, piece in enumerate(moved[:_REORDERED])}
    return list(dict.fromkeys(in_turn([sorted(places, key=places.__getitem__), moved])))


def _vectors(lexicon: Lexicon) -> NDArray[np.float32]:
    """Return a lexicon's vectors, scaled so that weaker regularisation does not look like movement."""
    rows = np.frombuffer(lexicon.vectors, "<f4").reshape(len(lexicon.entries), -1)
    return rows / (np.abs(rows).mean() or 1) if rows.size else rows


def words_made_of(moved: Sequence[str], dictionary: Collection[str]) -> list[str]:
    """Return words that a tokenizer may have split into the pieces that moved most.

    First come listed words that hold no other piece, and then those that hold some, in turn with joined pieces.
    """
    starts = [piece for piece in moved[:_PIECES] if not piece.startswith(_WORD_REST) and piece.isalpha()]
    rests = [piece.removeprefix(_WORD_REST) for piece in moved[:_PIECES] if piece.startswith(_WORD_REST)]
    if not rests:
        return []
    covered: Counter[str] = Counter()
    for rank, piece in enumerate(moved[:_PIECES]):
        rest = piece.removeprefix(_WORD_REST).lower()
        is_rest = piece.startswith(_WORD_REST)
        for word in (word for word in dictionary if rest in word):
            if rest in word[1:] if is_rest else word.startswith(rest) and word != rest:
                covered[word] += len(rest) * 10_000 // len(word) // (rank + _JOINED)

    def join(most: int) -> list[str]:
        return ["".join(parts) for n in (1, 2) for parts in product(starts[:most], *[rests[:most]] * n)]

    made_up, spelt_out = join(_JOINED), set(join(_PIECES))
    listed = [word for word, _ in covered.most_common()]
    # Longer words are less likely to be spelt out by chance.
    whole = sorted((word for word in listed if word in spelt_out), key=len, reverse=True)
    return [*whole[:_JOINED], *in_turn([listed[: len(made_up)], made_up])]


def read_differently(probes: Sequence[Probe], carrier: Source, old: Model | None, new: Model | None) -> list[Probe]:
    """Return the probes under which two tokenizers part, if they agree on the carrier itself."""
    readers = [model.local.reader() if model and model.local else None for model in (old, new)]
    if not (readers[0] and readers[1]):
        return []
    inputs = [carrier.texts, *(probe.followup(carrier.texts) or carrier.texts for probe in probes)]
    before, after = ([tokens[: reader.limit] for tokens in reader.split(inputs)] for reader in (readers[0], readers[1]))
    if before[0] != after[0]:
        return []
    return [probe for probe, was, now in zip(probes, before[1:], after[1:], strict=True) if was != now]
