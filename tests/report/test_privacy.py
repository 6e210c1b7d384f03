import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toy
from alteron.masking import mask
from alteron.relations.interface import Edit, apply_edits
from alteron.report.wording.privacy import masked_pair

SECRETS = "Write to Jo.Quimby+x@zebrapost.example or bill 4111 1111-1111 9753."


def leaks(text):
    return re.findall(r"quimby|zebrapost|41111111|11119753", re.sub(r"[\W_]", "", text.lower()))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Ask a.b@c.org now", "Ask •.•@•.••• now"),
        ("ask a @ c.org, or jo@work", "ask • @ •.•••, or ••@••••"),
        ("a%40c.org, a @ c . org", "•••••.•••, • @ • . •••"),
        ("4111  -  1111", "••••  -  ••••"),
        ("+1 (415) 555-0132", "+• ••••• •••-••••"),
        ("IBAN DE89370400440532013000", "IBAN DE••••••••••••••••••••"),
        ("٠١٢٣٤٥٦٧٨٩", "••••••••••"),
        *((text, text) for text in ["@user paid $1,250,000 in 2024", "meet @ 5, room 101", "text 87121"]),
    ],
)
def test_addresses_and_long_numbers_are_masked(text, masked):
    assert mask(text) == masked


@given(st.data())
def test_no_edit_brings_a_masked_text_back(data):
    start = data.draw(st.integers(0, len(SECRETS)))
    end = data.draw(st.integers(start, len(SECRETS)))
    old = SECRETS[start:end]
    forms = [old.upper(), " ".join(old), old.replace(" ", ""), f"{old} {SECRETS}", old[3:] + old[:3], "", " "]
    edits = [Edit(start, end, data.draw(st.sampled_from(forms)))]
    source, followup = masked_pair((SECRETS,), edits, (SECRETS,))
    assert source[0].startswith("Write to ••")
    assert not leaks(followup.text)
    assert apply_edits(source, followup.edits).texts == followup.texts


@pytest.fixture
def published(run, check):
    """Block a candidate on texts that all hold secrets, explain it, and return all that is printed or written."""
    rows = [(f"{text} {SECRETS}", label) for text, label in toy.REVIEWS]
    toy.write_csv("reviews.csv", rows[:120])
    toy.write_csv("traffic.csv", rows[120:])
    toy.write_csv("must.csv", rows[:1])
    toy.write_model("new", prepare="text.replace(' ', '').replace('wonderful', '')")

    def call(config=""):
        Path("alteron.yaml").write_text(config)
        done = check("--unlabelled traffic.csv --must-pass must.csv --mr-ids generic whitespace", 1, search=True)
        explained = run("alteron explain --report-dir out --baseline old --candidate new --budget 300", 0)
        files = {path.name: path.read_text() for path in Path("out").iterdir() if path.is_file()}
        assert {"to_label.csv", "changes.csv", "explain.json"} <= files.keys()
        return files | {"printed": done.out + done.err + explained.out + explained.err}

    return call


def test_nothing_that_is_printed_or_uploaded_holds_them_by_default(published):
    texts = published()
    assert {name: found for name, text in texts.items() if (found := leaks(text))} == {}
    assert "••••" in texts["printed"]
    assert "WRITE TO ••" in texts["changes.csv"]


def test_a_team_can_have_them_whole_or_no_text_at_all(published):
    assert leaks(published("examples: full")["report.md"])
    texts = published("examples: none")
    assert [name for name, text in texts.items() if leaks(text) or "write to" in text.lower()] == []


def test_an_error_does_not_quote_them(check):
    toy.write_csv("reviews.csv", [(f"{SECRETS} {text}", label) for text, label in toy.REVIEWS])
    for predict in "[float(text) for text in texts]", "[[text] for text in texts]", "[text for text in texts]":
        toy.write_model("new", predict=predict)
        done = check(code=2)
        assert "••••" in done.err
        assert not leaks(done.err)


def test_an_address_by_which_the_data_is_sliced_is_masked(check):
    rows = [(*row, f"jo.quimby{at % 3 // 2}@zebrapost.example") for at, row in enumerate(toy.REVIEWS)]
    toy.write_csv("reviews.csv", rows, ("text", "label", "sender"))
    Path("alteron.yaml").write_text("slices: {sender: {}}")
    check()
    assert len({row["subset"] for row in toy.read_csv("out/slices.csv") if row["subset"].startswith("sender")}) == 2
    assert not leaks("".join(path.read_text() for path in Path("out").glob("*.*")))


def test_a_first_row_that_is_taken_for_the_header_is_masked(check):
    toy.write_csv("reviews.csv", [(at, *row) for at, row in enumerate(toy.REVIEWS)], ("7", SECRETS, "positive"))
    ended = check("", 2)
    assert "no text column" in ended.err
    assert "quimby" not in ended.err.lower()
