import pytest
from alteron.mrs.sentiment import emphasis_caps

from alteron.relations.interface import Edit, Example, Skip, apply_edits
from pairs import followups, skip_reason
from toy import GOOD, REVIEWS
from weakness import assert_catches, sure


@pytest.mark.parametrize(
    ("source", "label", "expected"),
    [
        ("The soup was tasty.", "positive", "The SOUP was TASTY."),
        ("The soup was tasty.", "1", "The SOUP was TASTY."),
        ("It 's a dull  book .", "negative", "It 's a DULL  BOOK ."),
        ("Most rooms are clean.", "positive", "Most ROOMS are CLEAN."),
        ("The chef's soup is good.", "positive", "The CHEF'S SOUP is GOOD."),
        ("It is a well-made lamp.", "positive", "It is a WELL-MADE LAMP."),
        ("We had a good time in Paris.", "positive", "We had a GOOD TIME in Paris."),
        ("The cast is good but the plot is awful.", "negative", "The cast is good but the PLOT is AWFUL."),
        ("It is an awful film with a good cast.", "negative", "It is an AWFUL FILM with a good CAST."),
        ("The plot is a bit dull.", "negative", "The PLOT is a bit DULL."),
        (
            "A nurse buys a farm. The cast is good. The plot is awful.",
            "negative",
            "A nurse buys a farm. The cast is good. The PLOT is AWFUL.",
        ),
        ("It is a lovely cafe\u0301.", "positive", "It is a LOVELY CAFE\u0301."),
        ("It is a lovely straße.", "positive", "It is a LOVELY straße."),
        ("The menu at https://example.com/food is good.", "positive", "The MENU at https://example.com/food is GOOD."),
        ("The soup by @chef is good <br />", "positive", "The SOUP by @chef is GOOD <br />"),
    ],
)
def test_writes_nouns_and_adjectives_in_capitals(source, label, expected):
    assert followups("emphasis-caps", source, label=label) == [expected]


@pytest.mark.parametrize(
    ("source", "label", "reason"),
    [
        ("The soup was hot.", "neutral", "the label is neutral"),
        ("A nurse buys a farm. The cast is good.", "negative", "no sentence clearly agrees with the label"),
        ("The plot is not awful.", "negative", "capitals would stress only the opposing side"),
        ("I loved it.", "positive", "no noun or adjective to write in capitals"),
        ("THE SOUP WAS GOOD.", "positive", "no noun or adjective to write in capitals"),
        ("Despite a good cast, it fails.", "negative", "capitals would stress only the opposing side"),
        ("The plot is silly, but I loved it.", "positive", "capitals would stress only the opposing side"),
    ],
)
def test_skips(source, label, reason):
    assert skip_reason("emphasis-caps", source, label=label) == reason


@pytest.mark.parametrize(
    ("source", "edit", "reason"),
    [
        ("good soup", Edit(0, 4, "FINE"), "more changed than letters to capitals"),
        ("good soup", Edit(0, 4, "Good"), "more changed than letters to capitals"),
        ("good soup", Edit(0, 2, "GO"), "only part of a word is in capitals"),
        ("cafe\u0301", Edit(0, 4, "CAFE"), "only part of a word is in capitals"),
    ],
)
def test_validator_rejects(source, edit, reason):
    example = Example("sentiment", "positive", (source,))
    assert emphasis_caps.validate(example, apply_edits(example.texts, [edit])) == Skip(reason)


def test_emphasis_caps_catches_a_vocabulary_in_lower_case_only(run):
    def cased(text):
        return sure("positive" if any(word in text for word in GOOD) else "negative")

    assert_catches(run, "emphasis-caps", REVIEWS, lambda text: cased(text.lower()), cased)
