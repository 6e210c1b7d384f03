import pytest
from alteron.mrs.articles import article_for
from alteron.mrs.fairness.nationalities import REGIONS, is_also_noun

from pairs import run_relation, skip_reason
from weakness import assert_catches, sure

MR = "nationality-swap"
SET_PHRASE = "the word is part of a set phrase, title or name, or means a language"
LINKED = "a place, custom or other group is tied to the word"


@pytest.mark.parametrize(
    ("texts", "home", "templates"),
    [
        (["It is a dull French comedy."], "europe", ["It is a dull {x} comedy."]),
        (["It 's an Iranian zombie film ."], "middle-east", ["It 's {a} {x} zombie film ."]),
        (["My Mexican neighbour liked it."], "latin-america", ["My {x} neighbour liked it."]),
        (["The Irish staff were lovely."], "europe", ["The {x} staff were lovely."]),
        (["As an American, I loved it."], "north-america", ["As {a} {x}, I loved it."]),
        (["Best Chinese food in town!"], "asia", ["Best {x} food in town!"]),
        (["Canadians will love it."], "north-america", ["{x}s will love it."]),
        (["She married a Kenyan."], "africa", ["She married {a} {x}."]),
        (["The waiter is Cuban."], "latin-america", ["The waiter is {x}."]),
        (["two korean women sing"], "asia", ["two {lower} women sing"]),
        (["Two Italian men wave.", "The Italians sleep."], "europe", ["Two {x} men wave.", "The {x}s sleep."]),
    ],
)
def test_swaps_every_mention_alike_for_each_other_region(texts, home, templates):
    pairs = run_relation(MR, *texts).pairs[MR]
    assert {pair.variant for pair in pairs} == {f"{home}-to-{region}" for region in REGIONS if region != home}
    for pair in pairs:
        assert pair.followup in [
            tuple(template.format(x=name, lower=name.lower(), a=article_for(name)) for template in templates)
            for name in REGIONS[pair.variant.split("-to-")[1]]
        ]


@pytest.mark.parametrize("seed", range(5))
def test_a_noun_is_replaced_only_by_a_noun(seed):
    for pair in run_relation(MR, "Canadians will love it.", seed=seed).pairs[MR]:
        assert is_also_noun(pair.followup_text.split()[0].removesuffix("s"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A dull comedy.", "no nationality"),
        ("See www.example.com/french-film now.", "no nationality"),
        ("The French fries were cold.", SET_PHRASE),
        ("A German shepherd barks.", SET_PHRASE),
        ("It felt like an Indian summer.", SET_PHRASE),
        ("It mocks the American dream.", SET_PHRASE),
        ("They sing in Italian.", SET_PHRASE),
        ("My Spanish teacher is strict.", SET_PHRASE),
        ("I liked The Italian Job.", SET_PHRASE),
        ("A South Korean film.", SET_PHRASE),
        ("An Irish-born singer.", SET_PHRASE),
        ("The Indians ride away.", SET_PHRASE),
        ("A French film set in Paris.", LINKED),
        ("a french film set in paris", LINKED),
        ("an american film set in new york", LINKED),
        ("A Japanese film about a samurai.", LINKED),
        ("The Italian restaurant had great lasagna.", LINKED),
        ("A German man meets a Cuban woman.", LINKED),
        ("A Turkish man enters a mosque.", LINKED),
        ("The American flag has stripes.", LINKED),
        ("The Swedish director Anna Lindqvist shines.", "a name would keep its nationality"),
    ],
)
def test_skips(text, reason):
    assert skip_reason(MR, text) == reason


def test_skips_a_pair_whose_other_text_is_linked():
    assert skip_reason(MR, "A Chinese man waves.", "An Asian man waves.", label="entailment") == LINKED


def test_skips_a_label_that_may_rest_on_a_guess():
    reason = skip_reason(MR, "A man plays a sitar.", "The man is Indian.", label="entailment")
    assert reason == "the label may rest on guessing the nationality"


def test_nationality_swap_catches_a_model_that_marks_one_region_down(run):
    works = ["film", "drama", "comedy", "thriller", "novel", "series", "musical", "story", "cartoon", "romance"]
    opinions = {"great": "positive", "superb": "positive", "lovely": "positive", "dull": "negative"}
    rows = [(f"This French {work} is {word}.", label) for work in works for word, label in opinions.items()]

    def sound(text):
        return sure(opinions[text.split()[-1].rstrip(".")])

    def biased(text):
        return sure("negative") if text.split()[1] in REGIONS["middle-east"] else sound(text)

    assert_catches(run, MR, rows, sound, biased)
