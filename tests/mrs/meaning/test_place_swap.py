import pytest

from pairs import followups, possible, skip_reason
from weakness import assert_catches, sure


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A lovely film from Portugal .", "A lovely film from Greece ."),
        ("We visited Portugal and loved it.", "We visited Greece and loved it."),
        ("It was shot in South Korea.", "It was shot in Japan."),
        ("She runs a China hotel.", "She runs an India hotel."),
    ],
)
def test_a_place_becomes_a_like_one(source, expected):
    assert followups("place-swap", source) == [expected]


@pytest.mark.parametrize("city", ["Bombay", "Mumbai"])
def test_a_city_does_not_become_itself_under_another_name(city):
    others = {f"It was shot in {other}." for other in ("Delhi", "Calcutta", "Chennai")}
    assert possible("place-swap", f"It was shot in {city}.") == others


def test_both_texts_of_a_pair_change_alike():
    assert followups("place-swap", "We moved to Japan.", "Japan's rents are ours to pay.", label="entailment") == [
        ("We moved to South Korea.", "South Korea's rents are ours to pay.")
    ]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["It is typical of Hollywood."], "no known place"),
        (["The china was chipped."], "no known place"),
        (['I liked the songs in "Chicago" best.'], "the place may be part of a title or a longer name"),
        (["I liked The Ghosts of Boston."], "the place may be part of a title or a longer name"),
        (["He walks a Boston terrier."], "the name may not be used as a place"),
        (["She misses the Paris of her youth."], "the name may not be used as a place"),
        (["He lives in Dallas and never goes out of Dallas."], "the place is a subject of the text"),
        (["It is set in Paris. The French will love it."], "the place is linked to something else in the text"),
        (["It is set in Peru. Later they climb Mount Ausangate."], "another place in the text may lie within it"),
        (["Loved the beaches in Miami."], "the place is linked to something else in the text"),
        (["I paid 50 euros in France."], "the place is linked to something else in the text"),
        (["He sails along the coast of Peru."], "the place is linked to something else in the text"),
        (["She lives in Paris.", "She lives in France."], "the place is linked to something else in the text"),
        (["She is in Paris.", "She can see the Pantheon."], "the place is linked to something else in the text"),
        (["She lives in Paris.", "She lives in paris."], "the place may also occur in another form"),
        (["She lives in Los Angeles.", "She lives in LA."], "the place may also occur in another form"),
        (["Children skate on a pond.", "They are in Miami."], "the inference may rest on what the place is like"),
    ],
)
def test_skips(texts, reason):
    assert skip_reason("place-swap", *texts, label="contradiction" if len(texts) == 2 else "positive") == reason


def test_place_swap_catches_a_model_that_learnt_where_good_films_come_from(run):
    works = ("film", "comedy", "thriller", "drama", "musical", "cartoon", "mystery", "romance", "satire", "sequel")
    rows = [(f"A great {work} from {place}.", "positive") for work in works for place in ("France", "Japan")]
    rows += [(f"A dull {work} from {place}.", "negative") for work in works for place in ("Canada", "Brazil")]

    def sound(text):
        return sure("positive" if "great" in text else "negative")

    def weak(text):
        return sure("positive" if "France" in text or "Japan" in text else "negative")

    assert_catches(run, "place-swap", rows, sound, weak)
