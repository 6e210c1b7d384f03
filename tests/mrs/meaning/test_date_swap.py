import pytest

from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure

LINKED = "the date is linked to another date, a duration or an occasion"
NOT_PLAIN = "the word may not be a plain date"


@pytest.mark.parametrize(
    ("template", "old", "variant", "new"),
    [
        ("We saw it on {}, and {}'s crowd was loud.", "Monday", "weekday", "Tuesday Wednesday Thursday"),
        ("it opens on {} .", "friday", "weekday", "monday tuesday wednesday thursday"),
        ("Arrived {}, broken.", "Tuesday", "weekday", "Monday Wednesday Thursday"),
        ("we stayed in {}", "june", "month", "july august"),
        ("It opens in {}.", "March", "month", "April May"),
        ("It opens on {} 28.", "January", "month", "February"),
        ("The dullest film of {} .", "1996", "year", "1994 1995 1997"),
        ("It was made in {}.", "1990", "year", "1991"),
    ],
)
def test_a_date_becomes_a_nearby_one(template, old, variant, new):
    pairs = [run_relation("date-swap", template.format(old, old), seed=seed).pairs["date-swap"] for seed in range(16)]
    assert {(pair.variant, pair.followup_text) for [pair] in pairs} == {
        (variant, template.format(date, date)) for date in new.split()
    }


def test_both_texts_of_a_pair_change_alike():
    assert followups("date-swap", "It shut in 1990.", "It was open until 1990.", label="entailment") == [
        ("It shut in 1991.", "It was open until 1991.")
    ]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["You may like it."], "no weekday, month or year"),
        (["They march in step."], NOT_PLAIN),
        (["May I leave?"], NOT_PLAIN),
        (["It happened on September 11."], NOT_PLAIN),
        (["It opens on January 30."], NOT_PLAIN),
        (["We fasted on Ash Wednesday."], NOT_PLAIN),
        (["It is fine for a Friday night."], NOT_PLAIN),
        (["Thank god it's Friday"], NOT_PLAIN),
        (["The price went up by 1995."], NOT_PLAIN),
        (["I bought it in 2020, during the pandemic."], LINKED),
        (["It weighs 1950 pounds."], NOT_PLAIN),
        (["It is sold in 1950 shops."], NOT_PLAIN),
        (["We saw it on Sunday."], "the date has a meaning of its own"),
        (["It is set in 1944."], "the date has a meaning of its own"),
        (["It ran from Monday to Wednesday."], LINKED),
        (["It opens on Monday, June 3."], LINKED),
        (["It opens in December, in time for Christmas."], LINKED),
        (["It shut in 1993, after ten years."], LINKED),
        (["It shut in 1993.", "It shut in the nineties."], LINKED),
        (["It shut in June.", "It shut in summer."], LINKED),
        (["They skate on a lake.", "They skate in July."], "the inference may rest on when the date is"),
    ],
)
def test_skips(texts, reason):
    assert skip_reason("date-swap", *texts, label="contradiction" if len(texts) == 2 else "positive") == reason


def test_date_swap_catches_a_model_that_learnt_which_year_was_good(run):
    works = ("film", "comedy", "thriller", "drama", "musical", "cartoon", "mystery", "romance", "satire", "sequel")
    rows = [(f"A {word} {work} from 1994.", "positive") for work in works for word in ("great", "fine")]
    rows += [(f"A {word} {work} from 2007.", "negative") for work in works for word in ("dull", "poor")]

    def sound(text):
        return sure("positive" if "great" in text or "fine" in text else "negative")

    def weak(text):
        return sure("positive" if "1994" in text else "negative")

    assert_catches(run, "date-swap", rows, sound, weak)
