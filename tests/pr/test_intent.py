"""What passes, and on what grounds."""

import json
from pathlib import Path

import pytest

from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import kind_of, read_intent

ROUNDS = "def price(cents: int):\n    return {}\n\ndef tax(cents: int):\n    return cents // {}"
TEST = "from shop import price\n\ndef test_price():\n    assert price(150) == {}"


def test_a_refactor_is_clean(change, gate):
    change(
        "def first(items: list[int]):\n    if not items:\n        raise ValueError('none')\n    return iter(items[:2])",
        "import itertools\ndef first(items: list[int]):\n    if len(items) == 0:\n"
        "        raise ValueError('no items')\n    return itertools.islice(items, 2)",
    )
    summary = gate(0).summary
    assert (summary["verdict"], summary["intended"], summary["intent"]["kinds"]) == ("clean", [], ["refactor"])
    assert summary["functions"][0]["unreached"] == []
    assert summary["functions"][0]["n_tests"] > 10


def test_docs_comments_and_layout_need_no_run(change, gate):
    change(
        {"shop.py": "def price(cents):\n    return cents//100", "README.md": "Old"},
        {
            "shop.py": 'def price(cents):\r\n    """Units."""\r\n    return (cents // 100)  # down',
            "README.md": "New",
        },
    )
    summary = gate(0).summary
    assert summary["reason"] == "Clean: the change has no executable part."
    assert summary["isolation"] == "nothing was run"


def test_a_changed_test_accounts_for_its_function_and_no_other(change, gate, repo):
    change(
        {"shop.py": ROUNDS.format("cents // 100", 5), "tests/test_shop.py": TEST.format(1)},
        {"shop.py": ROUNDS.format("(cents + 50) // 100", 5), "tests/test_shop.py": TEST.format(2)},
        "Round halves up",
    )
    assert "tests/test_shop.py::test_price" in gate(0, budget=1).finding("price", "result", "intended")["reason"]
    repo.commit("More", {"shop.py": ROUNDS.format("(cents + 50) // 100", 4)})
    gated = gate(1, budget=4, base="HEAD~2")
    assert (gated.listed(), gated.listed("intended")) == ({("tax", "result")}, {("price", "result")})


def test_stated_intent_comes_from_a_description_an_event_or_a_changelog(change, gate, repo):
    module = "def price():\n    return {}\n\ndef tax():\n    return {}"
    change(module.format(1, 1), module.format(2, 1), "Work in progress")
    Path("text.md").write_text("\ufeff<!-- Fix price -->\r\n- [ ] Fix price\r\n", "utf-8")
    assert gate(1, "--description text.md").listed() == {("price", "result")}
    Path("event.json").write_text(json.dumps({"pull_request": {"title": "price now rounds up", "body": None}}))
    repo.commit("More", {"shop.py": module.format(2, 2), "CHANGES.rst": "- ``tax`` rounds halves up."})
    gated = gate(0, "--event event.json", base="HEAD~2")
    assert gated.finding("price", "result", "intended")["reason"] == "Stated in the description: price now rounds up"
    assert gated.finding("tax", "result", "intended")["reason"].startswith("Stated in CHANGES.rst")


def test_colour_codes_hide_no_word():
    intent = read_intent([], "\x1b[1;31mFix\x1b(B\x1b[m \x1b[1mprice\x1b[0m", Impact({}, []))
    assert [(each.text, each.kind) for each in intent.statements] == [("Fix price", "fix")]


def test_a_stated_fix_does_not_account_for_a_new_failure(change, gate):
    module = "def price(taxed: bool):\n    return {}"
    change(module.format("100 * taxed"), module.format("100 // taxed"), "Fix price")
    assert "ZeroDivisionError" in gate(1).finding("price", "failure")["after"]


def test_skipping_a_test_accounts_for_nothing(change, gate):
    skipped = TEST.format(1).replace("def ", "import pytest\n@pytest.mark.skip\ndef ")
    change(
        {"shop.py": ROUNDS.format("cents // 100", 5), "tests/test_shop.py": TEST.format(1)},
        {"shop.py": ROUNDS.format("cents // 50", 5), "tests/test_shop.py": skipped},
    )
    assert gate(1, budget=1).listed() == {("price", "result")}


BLOCK = [
    "Use a conditional expression instead of an if in {}",
    "{} now delegates to the ledger",
    "Return early in {}",
    "Fix a typo in {}",
    "Fix a bug in {} (#12)",
    "Change {}",
]
PASS = ["{} now applies the discount first", "Use 20% instead of 19% in {}", "{} no longer rounds"]


def test_naming_a_function_is_not_describing_a_new_result(repo, gate):
    messages = {f"no{at}": text for at, text in enumerate(BLOCK)} | {f"yes{at}": text for at, text in enumerate(PASS)}
    for size in 1, 2:
        repo.commit("Work", {"shop.py": "\n".join(f"def {name}():\n    return {size}" for name in messages)})
    for name, text in messages.items():
        repo.commit(text.format(name), {})
    gated = gate(1, budget=2, base=f"HEAD~{len(messages) + 1}")
    assert gated.listed("intended") == {(name, "result") for name in messages if name.startswith("yes")}
    assert gated.listed() == {(name, "result") for name in messages if name.startswith("no")}


def test_an_untested_fix_may_change_a_few_results_but_not_most(change, gate):
    module = "def price(cents: int):\n    return {}\n\ndef tax(cents: int):\n    return cents + {}"
    change(module.format("cents", 1), module.format("max(cents, 0)", 2), "Fix price for negative amounts")
    gated = gate(1)
    assert (gated.listed(), gated.listed("review")) == ({("tax", "result")}, {("price", "result")})


def test_a_lost_check_or_another_default_must_be_described_too(change, gate):
    checked = "def price(free: bool):\n    if free:\n        raise ValueError\n    return 1\n"
    padded = "def pad(wide: bool = {}):\n    return wide\n"
    change(
        checked + padded.format(False),
        "def price(free: bool):\n    return 1\n" + padded.format(True),
        "Use a conditional expression instead of an if in price. Move wide into a variable.",
    )
    assert gate(1).listed() == {("price", "accepted"), ("pad", "result")}


def test_a_feature_and_an_announced_removal_pass(change, gate):
    change(
        ROUNDS.format("cents // 100", 5),
        "def price(cents: int, exact: bool = False):\n    return cents / 100 if exact else cents // 100",
        "Add an exact option to price\n\nRemove tax, which was deprecated.",
    )
    assert gate(0).listed("intended") == {("tax", "lost")}


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("Fix rounding and add tests", "fix"),
        ("fix(parser): keep blank lines", "fix"),
        ("Fix typo in the parser", "refactor"),
        ("Fix lint warnings", "refactor"),
        ("Add type hints", "refactor"),
        ("Add a strict flag", "feature"),
        ("Speed up the parser by dropping a copy", "refactor"),
        ("The parser now returns a tuple", "change"),
        ("Make the parser simpler", "unknown"),
        ("Rename a variable", "removal"),
        ("Fix type-hints of load", "refactor"),
        ("Update parser.py", "unknown"),
        ("Use a prefix tree", "unknown"),
        ("Use a conditional expression instead of an if in price", "unknown"),
    ],
)
def test_kinds_of_change(sentence, kind):
    assert kind_of(sentence) == kind
