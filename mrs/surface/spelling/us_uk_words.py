"""Words that the US and the UK spell differently: `TO_UK` and `TO_US` map each to the other country's spelling."""

from ...wordlists import read_rows


def _regular_spellings() -> dict[str, str]:
    """Return the UK spelling of each US word that a stem makes with an ending of its rule."""
    rules = {rule: (us, uk, endings.split()) for rule, us, uk, endings in read_rows(__file__, "us_uk_rules")}
    spellings = {}
    for stem, rule in read_rows(__file__, "us_uk_stems"):
        us, uk, endings = rules[rule]
        for ending in endings:
            tail = "" if ending == "-" else ending
            spellings[stem + us + tail] = stem + uk + tail
    return spellings


_PAIRS = read_rows(__file__, "us_uk_pairs")

TO_UK = _regular_spellings() | {us: uk for us, uk, direction in _PAIRS if direction == "both"}
TO_US = {uk: us for us, uk in TO_UK.items()} | {uk: us for us, uk, direction in _PAIRS if direction == "to-us"}
