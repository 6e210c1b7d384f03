import pytest
from alteron.mrs.sentiment import exclamation

from alteron.relations.interface import Edit, Example, Skip, apply_edits
from pairs import followups, skip_reason
from toy import GOOD, REVIEWS
from weakness import assert_catches, sure

NO_VERDICT = "the last sentence does not clearly agree with the label"
ABBREVIATION = "ends in an abbreviation or initial"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The soup was tasty.", "The soup was tasty!"),
        ("It 's fine .", "It 's fine !"),
        ("It works. I love it.  \n", "It works. I love it!  \n"),
        ("Go early. (It is superb.)", "Go early. (It is superb!)"),
        ("It is long. It is never dull.", "It is long. It is never dull!"),
        ("Mr. Okafor and J. Lind run it.", "Mr. Okafor and J. Lind run it!"),
        ("A steal at $4.99.", "A steal at $4.99!"),
        ("Others break, but this doesn't.", "Others break, but this doesn't!"),
        ("It is <b>great</b>.", "It is <b>great</b>!"),
        ("A lovely cafe\u0301.", "A lovely cafe\u0301!"),
    ],
)
def test_replaces_the_final_full_stop(source, expected):
    assert followups("exclamation", source) == [expected]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("The soup was tasty", "no final full stop"),
        ("The soup was tasty!", "no final full stop"),
        ("It was tasty. Was it cheap?", "no final full stop"),
        ("It was tasty...", "ends in an ellipsis"),
        ("It was tasty . . .", "ends in an ellipsis"),
        ("It was tasty….", "ends in an ellipsis"),
        ("It was tasty!.", "the full stop ends no statement"),
        (".", "the full stop ends no statement"),
        ('It beats "Harbour Lights."', "the full stop is inside a quotation or title"),
        ("It is `` fun . ''", "the full stop is inside a quotation or title"),
        ("The food is superb. The beds are awful.", NO_VERDICT),
        ("The food is superb.<br />It opened in May.", NO_VERDICT),
        ("The food is superb. The view is not good.", NO_VERDICT),
        ("The food is superb. The view is good, but we had to pay for it.", NO_VERDICT),
        ("The food is superb. We then saw Lovely Rita.", NO_VERDICT),
        ("Good soups, salads, etc.", ABBREVIATION),
        ("The best pie in the U.S.", ABBREVIATION),
        ("Ask for Maria K.", ABBREVIATION),
        ("Book at https://example.com/menu.", "ends in a URL, address, handle or code"),
        ("Book at example.com.", "ends in a URL, address, handle or code"),
    ],
)
def test_skips(source, reason):
    assert skip_reason("exclamation", source) == reason


def test_needs_no_polarity_but_skips_a_neutral_label():
    assert followups("exclamation", "It works.", label="1") == ["It works!"]
    assert followups("exclamation", "We ate. It was superb.", label="1") == ["We ate. It was superb!"]
    assert skip_reason("exclamation", "It was awful. The view was superb.", label="1") == NO_VERDICT
    assert skip_reason("exclamation", "It works.", label="Neutral") == "the label is neutral"


@pytest.mark.parametrize(
    ("source", "edit", "reason"),
    [
        ("It works.", Edit(8, 9, "!!"), "more changed than one full stop"),
        ("It works. Buy it.", Edit(8, 9, "!"), "the full stop did not end the text"),
        ("It works...", Edit(10, 11, "!"), "the full stop did not end the text"),
    ],
)
def test_validator_rejects(source, edit, reason):
    example = Example("sentiment", "positive", (source,))
    assert exclamation.validate(example, apply_edits(example.texts, [edit])) == Skip(reason)


def test_exclamation_catches_a_model_that_takes_the_mark_for_joy(run):
    def sound(text):
        return sure("positive" if any(word in text for word in GOOD) else "negative")

    def excitable(text):
        return sure("positive") if "!" in text else sound(text)

    assert_catches(run, "exclamation", REVIEWS, sound, excitable)
