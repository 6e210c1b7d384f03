"""What is listed for review and does not block, and what blocks beside it."""


def test_what_no_user_may_meet_is_for_review(change, gate):
    module = """
    RATES = {0}

    def {1}(net):
        return net

    def price(taxed: bool):
        return {1}(100) + RATES["a"] * taxed

    def first(items):
        return {2}
    """
    test = "import shop\ndef test_first():\n    assert shop.first([3]) == 3 and shop.RATES"
    change(
        {"shop.py": module.format("{'a': 1}", "scaled", "list(items)[0]"), "tests/test_shop.py": test},
        module.format("{'a': 1, 'b': 2}", "_scaled", "[*items][0] if len(items) else [][0]"),
    )
    gated = gate(0, budget=4)
    assert gated.listed("review") == {("RATES", "result"), ("scaled", "lost"), ("first", "failure")}
    assert "To review: " in gated.summary["reason"]


def test_another_exception_or_a_stricter_check_in_a_fix_is_for_review(change, gate, repo):
    module = "def size(count: int):\n    if count < {}:\n        raise {}('too few')\n    return count"
    change(module.format(0, "KeyError"), module.format(1, "ValueError"), "Fix the checks")
    assert gate(0).listed("review") == {("size", "exception"), ("size", "failure")}
    repo.git("commit", "--amend", "-qm", "Refactor")
    assert gate(1).listed() == {("size", "exception"), ("size", "failure")}


def test_a_tested_change_excuses_no_other_in_its_function(change, gate):
    module = "def price(cents: int):\n    if cents < 0:\n        return {}\n    return {}"
    test = "from shop import price\ndef test_price():\n    assert price(-100) == {}"
    change(
        {"shop.py": module.format("-1", "cents // 100"), "tests/test_shop.py": test.format(-1)},
        {"shop.py": module.format("0", "cents // 10"), "tests/test_shop.py": test.format(0)},
        "Fix price, which now gives 0 for a negative amount",
    )
    gated = gate(1, budget=3)
    assert gated.listed() == gated.listed("intended") == {("price", "result")}
    assert "price(-" not in gated.finding("price", "result")["code"]


def test_a_new_crash_comes_before_lost_names(change, gate):
    gone = "".join(f"def gone_{at}():\n    pass\n" for at in range(9))
    change(gone + "def share(all: bool):\n    return all", "def share(all: bool):\n    return all // all")
    assert gate(1).summary["reason"].startswith("Regression: share fails where it worked, ")


def test_a_declared_change_passes_and_a_crash_must_be_declared_as_one(change, gate, repo):
    module = "class Cart:\n    def total(self, taxed: bool):\n        return {}\n\ndef tax():\n    return {}"
    change(
        module.format("100", 1), module.format("120 // taxed", 2), "Work\n\nBehavior-change: Cart.*, tax - as agreed"
    )
    gated = gate(1)
    assert (gated.listed(), gated.listed("intended")) == (
        {("Cart.total", "failure")},
        {("Cart.total", "result"), ("tax", "result")},
    )
    [line] = (each.strip() for each in gated.run.out.splitlines() if each.strip().endswith("(failure)"))
    repo.commit(f"More\n\n{line}", {})
    gate(0, base="HEAD~2")


def test_a_tested_edit_excuses_no_other_that_the_same_calls_run(change, gate):
    test = "from shop import clean\ndef test_clean():\n    assert clean('Good') == 'good'\n"
    change(
        {"shop.py": "def clean(text):\n    text = text.lower().strip()\n    return text", "tests/test_shop.py": test},
        {
            "shop.py": "def clean(text):\n    text = text.replace('@', '')\n    text = text.lower()\n    return text",
            "tests/test_shop.py": test + "def test_handle():\n    assert clean('@shop') == 'shop'",
        },
        "Fix handles in clean",
    )
    gated = gate(1, budget=3)
    assert gated.finding("clean", "result")["reason"].startswith("It comes from the edit at line 3,")
    assert "@" in gated.finding("clean", "result", "intended")["code"]


def test_a_test_that_fails_on_the_base_only_for_a_new_import_excuses_nothing(change, gate):
    test = "from shop import error, share\ndef test_range():\n    assert 0 <= share(3) <= 1 and error(3)"
    after = "def share(hits: int):\n    return 1 - hits / 10\ndef error(hits):\n    return 1 - share(hits)"
    change("def share(hits: int):\n    return hits / 10", {"shop.py": after, "tests/test_shop.py": test}, "Add error")
    assert gate(1).listed() == {("share", "result")}


def test_an_input_that_worked_only_in_part_or_by_chance_does_not_block(change, gate):
    module = "def nth(items, at):\n    return {}\n\ndef steps(size):\n    return {}"
    test = "import shop\ndef test_it():\n    assert shop.nth('abc', 1) == 'b' and list(shop.steps(2))"
    before = module.format("items[int(at)]", "(at for _ in 'x' for at in range(size))")
    change({"shop.py": before, "test_shop.py": test}, module.format("items[at]", "iter(range(size))"))
    assert gate(0, budget=3).listed("review") == {("nth", "failure")}


def test_an_equal_number_of_another_type_blocks_only_if_nothing_is_announced(change, gate, repo):
    change("def delay():\n    return 1", "def delay():\n    return 1.0", "Add support for fractions")
    assert gate(0).listed("review") == {("delay", "type")}
    repo.commit("Refactor", {"shop.py": "def delay():\n    return 1"})
    assert gate(1).listed() == {("delay", "type")}


def test_an_announced_refusal_is_for_review_even_if_every_other_result_is_new(change, gate):
    after = "def zone(size: int):\n    if size < 0:\n        raise ValueError(size)\n    return 'utc'"
    test = "import shop\ndef test_zone():\n    assert shop.zone(1) == 'utc'"
    change("def zone(size: int):\n    return 'gmt'", {"shop.py": after, "test_shop.py": test}, "Fix the zones")
    assert gate(0).listed("review") == {("zone", "failure")}
