"""A letter from another script that looks just the same, as in text written to get past a filter."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip

from ..sites import all_words, some

# Only letters that common fonts draw alike.
_LATIN_CYRILLIC = "aceijopsxyABCEHIJKMOPSTX", "асеіјорѕхуАВСЕНІЈКМОРЅТХ"
_LATIN_GREEK = "oABEHIKMNOPTXYZ", "οΑΒΕΗΙΚΜΝΟΡΤΧΥΖ"
_DOUBLES = {
    letter: double
    for latin, other in (_LATIN_GREEK, _LATIN_CYRILLIC)
    for letter, double in zip(latin + other, other + latin, strict=True)
}
_SHORTEST = 3  # the other letters must show which script the word is read in


def transform(example: Example, rng: Random) -> Outcome:
    """In about three words in ten, replace one letter by its Latin, Cyrillic or Greek double."""
    eligible = []
    for part, word in all_words(example):
        if len(word[0]) >= _SHORTEST and word[0].isalpha():
            places = [at for at, letter in enumerate(word[0], word.start()) if letter in _DOUBLES]
            if places:
                eligible.append((part, places))
    edits = []
    for part, places in some(eligible, rng):
        at = rng.choice(places)
        edits.append(Edit(at, at + 1, _DOUBLES[example.texts[part][at]], part))
    return edits or Skip("no word of three or more letters has one with a double")
