import pytest
from alteron.mrs.articles import article_for
from alteron.mrs.surface.spelling.text_speak import SHORT_FORMS

import toy
from pairs import followups, skip_reason
from weakness import assert_catches, sure


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("People say you are great.", "Ppl say u r gr8."),
        ("Thanks, see you tomorrow!", "Thx, see u tmrw!"),
        ("So you’re late, and your soup is cold.", "So ur late, and ur soup is cold."),
        ("PLEASE CALL BEFORE NOON", "PLS CALL B4 NOON"),
        ("We left without paying.", "We left w/o paying."),
        ("They are n't here , though .", "They are n't here , tho ."),
        ("I really liked Ordinary People.", "I rly liked Ordinary People."),
        ("Read about it at example.com/about #love", "Read abt it at example.com/about #love"),
    ],
)
def test_followups(source, expected):
    assert followups("text-speak", source) == [expected]


def test_shortens_both_texts_of_a_pair():
    assert followups("text-speak", "Two people run.", "People are moving.") == [("Two ppl run.", "Ppl r moving.")]


@pytest.mark.parametrize(
    "source",
    ["The soup was cold.", "A see-through coat.", "A love/hate thing.", "you 've won .", "We saw Great Expectations."],
)
def test_skips(source):
    assert skip_reason("text-speak", source) == "no word with a short form outside a name or compound"


def test_a_short_form_of_a_noun_or_adjective_takes_the_same_article():
    changed = {word for word, short in SHORT_FORMS.items() if article_for(word) != article_for(short)}
    assert changed == {"are", "hours", "you", "you're", "you’re", "your", "yourself"}  # none follows "a" or "an"


def test_text_speak_catches_a_model_that_knows_only_full_spellings(run):
    def pleased_by(*words):
        return lambda text: sure("positive" if any(word in text for word in words) else "negative")

    rows = [
        (f"{who} {verb} the {thing}.", label)
        for thing in toy.THINGS
        for who in ("I", "We", "They", "Critics")
        for verb, label in (("love", "positive"), ("hate", "negative"))
    ]
    assert_catches(run, "text-speak", rows, pleased_by("love", "luv"), pleased_by("love"))
