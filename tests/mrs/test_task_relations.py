"""The relations that belong to pairs and to entities."""

import json

import pandas as pd
import pytest

import alteron
import tagged
from pairs import followups, skip_reason


def test_two_texts_of_one_kind_change_places():
    assert followups("order-swap", "Is it open?", "When do you open?", label="1") == [
        ("When do you open?", "Is it open?")
    ]


@pytest.mark.parametrize(
    ("texts", "label", "reason"),
    [
        (("Who wrote it?", "Austen wrote it."), "1", "of different kinds"),
        (("cheap flights", "We list the cheapest flights to every city."), "1", "of different kinds"),
        (("A dog runs.", "An animal runs."), "not_entailment", "in one direction"),
        (("A dog runs.",), "1", "one text"),
    ],
)
def test_texts_that_play_different_parts_keep_their_order(texts, label, reason):
    assert reason in skip_reason("order-swap", *texts, label=label)


def marked(text, name, kind):
    return json.dumps([[at, at + len(name), kind] for at in range(len(text)) if text.startswith(name, at)])


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Boston is Boston.", "Boston", "gpe"),
        ("Ask Sarah Brown.", "Sarah Brown", "per"),
        ("hi david", "david", "person"),
    ],
)
def test_an_entity_gets_another_name_of_its_form_at_every_mention(text, name, kind):
    [followup] = followups("entity-swap", text, label=marked(text, name, kind))
    before, *_, after = text.split(name)
    assert followup.startswith(before)
    assert followup.endswith(after)
    assert name not in followup
    assert followup.islower() == text.islower()


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [("The Pope spoke.", "Pope", "per"), ("Acme grew.", "Acme", "org"), ("David is here. Hi david!", "David", "per")],
)
def test_an_entity_with_no_safe_stand_in_is_left(text, name, kind):
    assert "stand-in" in skip_reason("entity-swap", text, label=marked(text, name, kind))


def blocked(task, mr_id, sound, weak):
    data, models = pd.DataFrame(tagged.ROWS[task]), (tagged.live(task, each) for each in (sound, weak))
    result = alteron.check(
        data, *models, task=task, mr_ids=[mr_id, "url-added" if task == "entities" else "whitespace"], search=False
    )
    assert not result.guards["delta"].any()
    return list(result.relations[result.relations["status"] == "blocked"]["mr_id"])


def test_order_swap_catches_a_model_that_reads_a_pair_one_way(run):
    known = {(row["text"], row["text_pair"]) for row in tagged.ROWS["pair"]}
    swapped = {(second, first) for first, second in known} - known
    one_way = f"'different' if (text['text'], text['text_pair']) in {swapped} else result"
    assert blocked("pair", "order-swap", "result", one_way) == ["order-swap"]


def test_entity_swap_catches_a_model_that_knows_names_by_heart(run):
    anyone = r"[[*each.span(), 'PER'] for each in re.finditer('(?<=Yesterday )\\w+ \\w+', text)] + result[-1:]"
    assert blocked("entities", "entity-swap", anyone, "result") == ["entity-swap"]
