"""One finger lands on a neighbouring key."""

from random import Random

from alteron.corpus import Edit, Example, Followup, Outcome, Skip
from alteron.corpus.spans import words

from ..dictionary import reads_as_word

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
# Each row sits a little to the right of the one above, so a key touches two keys above it and two below.
_STEPS = {(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)}
_NEIGHBOURS = {
    key: [other for other, (r, c) in _KEYS.items() if (r - row, c - column) in _STEPS]
    for key, (row, column) in _KEYS.items()
}
_LENGTHS = range(4, 31)  # a reader cannot recover a shorter word from its typo


def transform(example: Example, rng: Random) -> Outcome:
    eligible = [
        (part, word)
        for part, text in enumerate(example.texts)
        for word in words(text)
        if word[0].isascii() and word[0].isalpha() and len(word[0]) in _LENGTHS
    ]
    if not eligible:
        return Skip("no word of four or more plain letters")
    rng.shuffle(eligible)
    for part, word in eligible:
        slips = [(at, key) for at, letter in enumerate(word[0].lower()) for key in _NEIGHBOURS[letter]]
        rng.shuffle(slips)
        for at, key in slips:
            typo = word[0][:at] + (key.upper() if word[0][at].isupper() else key) + word[0][at + 1 :]
            if not reads_as_word(typo):
                return [Edit(*word.span(), typo, part)]
    return Skip("every slip makes a real word")


def validate(example: Example, followup: Followup) -> Skip | None:
    from nltk import edit_distance

    before, after = " ".join(example.texts), " ".join(followup.texts)
    changed = [(old[0], new[0]) for old, new in zip(words(before), words(after), strict=False) if old[0] != new[0]]
    if len(before) != len(after) or len(changed) != 1 or edit_distance(*changed[0]) != 1:
        return Skip("not exactly one slip")
    [(word, typo)] = changed
    slips = [(old, new) for old, new in zip(word.lower(), typo.lower(), strict=False) if old != new]
    if not any(new in _NEIGHBOURS.get(old, ()) for old, new in slips):
        return Skip("the keys are not neighbours")
    if reads_as_word(typo):
        return Skip("the typo is a real word")
    return None
