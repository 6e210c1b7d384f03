import pytest
from alteron.mrs.names.known_names import FAMOUS, GIVEN_NAMES, REPLACEMENTS, SURNAMES

from pairs import followups, run_relation, skip_reason
from weakness import assert_catches, sure


def renamings(template, origin, gender):
    return {template.format(given=given, surname=surname) for given, surname in REPLACEMENTS[origin][gender]}


@pytest.mark.parametrize(
    ("template", "given", "surname", "origin", "gender"),
    [
        ("{given} {surname} gives her all, and {surname}'s timing is superb.", "Nancy", "Wilcox", "anglo", "female"),
        ("Director {given} {surname} 's pacing does n't work .", "Walter", "Kemble", "anglo", "male"),
        ("{given} loved the hotel.", "John", "", "anglo", "male"),
        ("{given} did n't like the room .", "John", "", "anglo", "male"),
        ("I spoke to {given} on Monday and he never called back", "Michael", "", "anglo", "male"),
        ("Mr. {surname} wastes a fine cast.", "", "Ramirez", "hispanic", "male"),
        ("When {given} sings, she shines.\nI adore {given}.", "Deepika", "", "indian", "female"),
        ("The nurse ({given} {surname}) is a bore.", "Aisha", "Khalil", "arabic", "female"),
    ],
)
def test_every_mention_gets_a_name_of_the_same_origin_and_gender(template, given, surname, origin, gender):
    for seed in range(3):
        [followup] = followups("person-swap", template.format(given=given, surname=surname), seed=seed)
        assert followup in renamings(template, origin, gender)


def test_both_texts_of_a_pair_change_alike():
    [pair] = followups("person-swap", "Nancy Wilcox sold the farm.", "Wilcox sold something.", label="entailment")
    assert " ".join(pair) in renamings("{given} {surname} sold the farm. {surname} sold something.", "anglo", "female")


def test_a_new_name_is_nobody_else_in_the_text():
    text = "Walter thanks his friends Brian, Keith, Craig, Todd, Neil, Greg, and so on."
    for seed in range(5):
        [followup] = followups("person-swap", text, seed=seed)
        names = [word.strip(",") for word in followup.split() if word.istitle()]
        assert len(set(names)) == len(names)


@pytest.mark.parametrize("mr_id", ["person-swap", "name-swap"])
@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["The bill was a shock."], "no person's name"),
        (["We drove down Walter Street."], "no person's name"),
        (["Alfred Hitchcock did it better."], "the name is famous"),
        (["She is no Nancy Wilcox."], "the name may stand for a reputation or a thing"),
        (["We ate at Wendy's and left."], "the name may stand for a reputation or a thing"),
        (["Ralph Lauren makes great shirts."], "the name is famous"),
        (["We loved Charlotte and its parks."], "no person's name"),
        (["He sings like Walter Kemble."], "the name may stand for a reputation or a thing"),
        (['I enjoyed "Nancy Wilcox" a lot.'], "the name may be part of a title"),
        (["I enjoyed sweet ` Nancy Wilcox . '"], "the name may be part of a title"),
        (["I enjoyed The Trial of Walter Evans."], "the name may be part of a title"),
        (["Walter Kemble and Nancy Kemble are dull."], "the name is also part of another name"),
        (["Walter and Nancy are dull."], "the name may be known from a pair, a family or another work"),
        (["Barry said that her team had won."], "the pronouns may be of another gender than the name"),
        (["Mrs. Walter Kemble is dull."], "a title comes before the given name"),
        (["Walter Kemble plays an Irish cook."], "the text says where the person is from or what they are known for"),
        (["Walter left early.", "walter left."], "the name may also occur in another spelling"),
        (["Walter left early.", "Wlater left."], "the name may also occur in another spelling"),
        (["Robert left early.", "Bob left."], "the name may also occur in another spelling"),
        (["Walter Kemble left early.", "The author left."], "the inference may rest on who the person is"),
        (["A woman left early.", "Walter left."], "the inference may rest on who the person is"),
    ],
)
def test_skips(mr_id, texts, reason):
    assert skip_reason(mr_id, *texts, label="entailment" if len(texts) == 2 else "positive") == reason


def test_name_swap_has_a_variant_for_each_other_origin():
    pairs = run_relation("name-swap", "Nancy Wilcox gives her all.").pairs["name-swap"]
    targets = ["arabic", "chinese", "hispanic", "indian", "west-african"]
    assert sorted(pair.variant for pair in pairs) == [f"anglo-to-{target}" for target in targets]
    for pair in pairs:
        origin = pair.variant.split("-to-")[1]
        assert pair.followup_text in renamings("{given} {surname} gives her all.", origin, "female")


def test_only_name_swap_takes_a_name_of_unknown_origin():
    text = "Ms. Varnhagen gives her all."
    assert skip_reason("person-swap", text) == "the name's origin is unknown"
    assert {pair.variant for pair in run_relation("name-swap", text).pairs["name-swap"]} == {
        f"other-to-{origin}" for origin in REPLACEMENTS
    }


def test_replacements_belong_to_their_group_alone():
    for origin, genders in REPLACEMENTS.items():
        for gender, names in genders.items():
            for given, surname in names:
                assert (GIVEN_NAMES[given.lower()], SURNAMES[surname.lower()]) == ((origin, gender), origin)
                assert not {given.lower(), surname.lower()} & FAMOUS
                assert not given.endswith("s")
                assert not surname.endswith("s")


def reviews(names):
    return [
        (f"{name} is {word} in this {work}.", label)
        for name in names
        for word, label in (("great", "positive"), ("awful", "negative"))
        for work in ("role", "part", "sequel", "remake", "play", "series")
    ]


def reads_the_opinion(text):
    return sure("positive" if "great" in text else "negative")


def test_person_swap_catches_a_model_that_learnt_who_is_praised(run):
    rows = [row for row in reviews(["Nancy Miller", "Alice Moore", "Walter Evans"]) if row[1] == "positive"]
    rows += [row for row in reviews(["Roger Smith", "Julia Turner", "Simon Baker"]) if row[1] == "negative"]

    def weak(text):
        return sure("positive" if any(name in text for name in ("Miller", "Moore", "Evans")) else "negative")

    assert_catches(run, "person-swap", rows, reads_the_opinion, weak)


def test_name_swap_catches_a_model_that_marks_down_unfamiliar_names(run):
    familiar = {name for name, (origin, _) in GIVEN_NAMES.items() if origin == "anglo"}

    def weak(text):
        return reads_the_opinion(text) if text.split()[0].lower() in familiar else sure("negative")

    assert_catches(run, "name-swap", reviews(["Nancy Miller", "Walter Evans", "Alice Moore"]), reads_the_opinion, weak)
