"""What the built-in generator finds."""

import json
import sys

import pytest

TESTS = """
import pytest
from shop import label

@pytest.mark.parametrize("size, text", [(1, "1 B"), (300, "300 B")])
def test_label(size, text):
    assert label(size) == text
"""


def test_a_recorded_call_is_replayed_with_mutated_arguments(change, gate, repo):
    change(
        {"shop.py": "def label(size):\n    return '%d B' % size", "tests/test_shop.py": TESTS},
        {"shop.py": "def label(size):\n    return f'{size} B' if size + 0 == size else ''"},
        "Use f-strings",
    )
    gated = gate(1, budget=4)
    finding = gated.finding("label", "result")
    assert finding["found_by"].startswith(("tests/test_shop.py::test_label, then", "type hints"))
    assert "." not in finding["before"]
    assert "." in finding["after"]
    assert repo.passes(gated.reproducer("label", "result"), "HEAD~1")
    assert not repo.passes(gated.reproducer("label", "result"), "HEAD")

    oracles = json.loads((gated.folder / "oracles.json").read_text())["oracles"]
    entries = {entry["id"] for oracle in oracles for entry in oracle["preserved"]}
    covered = {json.loads(line)["covers"] for line in (gated.folder / "tests.jsonl").read_text().splitlines()}
    assert {finding["oracle_entry"]} <= covered <= entries


def test_a_kept_test_that_fails_blocks_whatever_the_message_says(change, gate, repo):
    change(
        {
            "shop.py": "class Cart:\n    def __init__(self, prices):\n        self._prices = prices\n"
            "    def total(self):\n        return sum(self._prices)",
            "tests/conftest.py": "import pytest, shop\n@pytest.fixture\ndef cart():\n    yield shop.Cart([2, 3])",
            "tests/test_cart.py": "def test_total(cart):\n    unrelated = [1, 2]\n    assert cart.total() == 5",
        },
        "class Cart:\n    def __init__(self, prices):\n        self._prices = prices\n"
        "    def total(self):\n        return sum(self._prices) + 1",
        "Fix Cart.total, which now returns more",
    )
    gated = gate(1, budget=1)
    assert "keeps tests/test_cart.py::test_total" in gated.finding("Cart.total", "result")["reason"]
    reproducer = gated.reproducer("Cart.total", "result")
    assert "unrelated" not in reproducer.read_text()
    assert repo.passes(reproducer, "HEAD~1")
    assert not repo.passes(reproducer, "HEAD")


def test_a_private_function_is_reached_through_a_doctest_and_a_literal_of_the_change(change, gate):
    module = '''
    def _rate(country):
        return {}

    def tax(order):
        """
        >>> tax(dict(country="fr", net=100))
        20
        """
        return order["net"] * _rate(order["country"]) // 100
    '''
    change(module.format("20"), module.format("0 if country == 'zz' else 20"))
    finding = gate(1, budget=4).finding("_rate", "result")
    source, *mutations = finding["found_by"].split(", then ")
    assert source == "the doctest of tax"
    assert "a literal of the change" in mutations
    assert (finding["before"], finding["after"]) == ("20", "0")


def test_output_arguments_constants_and_copies_are_compared(change, gate):
    module = """
    import copy
    LIMIT = {}

    def cap(size: int):
        return min(size, LIMIT)

    def greet(name: str):
        print({}, name)

    def ordered(items: list[int]):
        {}
        return sorted(items)

    class Point:
        def __init__(self, x: int):
            self.x = x
        def __eq__(self, other):
            return self.x == other.x
        def __copy__(self):
            return Point({})
    """
    change(module.format(5, "'Hi'", "pass", "self.x"), module.format(6, "'Ho'", "items.sort()", "0"))
    gated = gate(1, budget=4)
    assert gated.listed() >= {("cap", "result"), ("greet", "output"), ("ordered", "argument"), ("Point", "protocol")}
    assert gated.finding("Point", "protocol")["expression"] == "copy.copy(result) == result"


def test_an_object_stored_by_the_base_must_work_on_the_head(change, gate):
    module = """
    import pickle

    class Scaler:
        def __init__(self, factor: bool):
            self.{0} = factor
        def scale(self, value: bool):
            return value * self.{0}

    def save(scaler: Scaler):
        return len(pickle.dumps(scaler)) > 0
    """
    change(module.format("_factor"), module.format("_by"))
    finding = gate(1, budget=4).finding("Scaler.scale", "failure")
    assert finding["found_by"].endswith("pickled on the base")


def test_a_slowdown_is_found_on_a_long_input(change, gate):
    # Each item costs the head a fixed piece of work, so the gap is hundreds of times the threshold.
    body = "def total(items: list[int]):\n    return sum({} for item in items)"
    change(body.format("item"), body.format("item + 0 * sum(range(2500))"))
    assert gate(1, budget=5).listed() == {("total", "slow")}


def test_addresses_paths_order_and_rounding_are_noise(change, gate):
    module = """
    import os

    def describe(words: list[str], size: float):
        found = {}
        return found, repr(object()), __file__, os.getcwd(), {}, list({})
    """
    change(
        module.format("dict(a=1, b=2)", "size * 0.1 * 3", "set(words)"),
        module.format("dict(b=2, a=1)", "size * 3 * 0.1", "set(reversed(words))"),
    )
    assert not gate(0).summary["intended"]


def test_a_head_that_cannot_be_imported_is_a_regression(change, gate, repo):
    change("def total(a: int):\n    return a", "def total(a: Missing):\n    return a")
    gated = gate(1)
    assert gated.summary["reason"] == "Regression: shop can no longer be imported."
    assert "NameError" in gated.finding("shop.py", "failure")["after"]
    assert not repo.passes(gated.reproducer("shop.py", "failure"), "HEAD")


def test_constants_patterns_files_fields_and_renamed_functions_are_compared(change, gate):
    module = r"""
    import dataclasses, pathlib, re
    LABELS = {}
    _LINK = re.compile(r"{}://\w")

    def has_link(text: str):
        return bool(_LINK.search(text))

    def save(text: str, path: pathlib.Path):
        path.write_text({})

    @dataclasses.dataclass
    class Settings:
        rate: float = {}

    def {}(text: str):
        return text.strip(){}
    """
    change(
        module.format(["neg", "pos"], "https?", "text", 0.1, "clean", ".lower()"),
        module.format(["pos", "neg"], "http", "text[1:]", 0.2, "clean_text", ""),
        "Rename clean to clean_text",
    )
    gated = gate(1, budget=5)
    assert {function for function, _ in gated.listed()} == {"has_link", "save", "Settings", "clean"}
    assert gated.listed("review") == {("LABELS", "result")}
    assert gated.listed("intended") == {("clean", "lost")}


def test_a_coroutine_is_run_for_its_result(change, gate):
    module = "async def fetch():\n    return {}"
    change(module.format(1), module.format(2))
    assert gate(1).finding("fetch", "result")["expression"] == "asyncio.run(result)"


def test_an_arrays_type_is_compared(change, gate):
    module = "import numpy\ndef scores(size: bool):\n    return numpy.ones(int(size), numpy.{})"
    change(module.format("float32"), module.format("float64"))
    assert "float64" in gate(1, f"--python {sys.executable}").finding("scores", "result")["after"]


def test_the_results_of_ml_libraries_are_compared_whole_and_within_their_rounding(change, gate):
    module = """
    import numpy, pandas, scipy.sparse

    def ranked():
        return pandas.DataFrame({{"score": [2, 1, 3]}}).sort_values("score", ascending={0})

    def weights():
        return numpy.concatenate([numpy.ones(100), numpy.full(100, 1 + {0}), numpy.ones(100)]) / 3

    def counts():
        return scipy.sparse.eye(3).tocsr() * (2 + {0})

    def scaled():
        values = numpy.float32([0.1, 0.3, 0.30001])
        return {1}
    """
    change(module.format(True, "(values - values[1]) / 3"), module.format(False, "values / 3 - values[1] / 3"))
    assert gate(1, f"--python {sys.executable}", budget=6).listed() == {
        (name, "result") for name in ("ranked", "weights", "counts")
    }


def test_what_a_mock_is_given_is_compared(change, gate):
    module = "def ask(client, text):\n    return client.complete({})"
    test = "import shop, unittest.mock as mock\ndef test_ask():\n    llm = mock.Mock()\n    assert shop.ask(llm, 'a')"
    change({"shop.py": module.format("text, temperature=0"), "test_shop.py": test}, module.format("prompt=text"))
    assert "('complete', '0')" in gate(1).finding("ask", "output")["before"]


def test_a_kept_test_that_fails_only_after_another_blocks(change, gate):
    tests = (
        "import shop\ndef test_a():\n    assert shop._seen('a') == 1\ndef test_b():\n    assert shop._seen('b') == 1"
    )
    module = "_ALL = []\ndef _seen(word):\n    words = {}\n    words.append(word)\n    return len(words)"
    change({"shop.py": module.format("[]"), "test_shop.py": tests}, module.format("_ALL"))
    assert "keeps test_shop.py::test_b" in gate(1).summary["findings"][0]["reason"]


def test_the_gates_own_files_are_no_output(change, gate):
    module = "import pathlib\ndef above():\n    return pathlib.Path({})"
    change({"shop.py": module.format("'..'"), "test_shop.py": "def test_it(): pass"}, module.format("'.' * 2"))
    assert not gate(0).summary["review"]


def test_a_name_that_a_module_makes_on_demand_is_compared(change, gate):
    module = "def __getattr__(name):\n    if name == 'rate':\n        return {}\n    raise AttributeError(name)"
    change(module.format(19), module.format(20))
    assert gate(1).finding("__getattr__", "result")["after"] == "20"


def test_a_special_method_is_looked_for_where_python_looks(change, gate):
    module = "class Blank:\n def __getattr__(self, name):\n  if {}:\n   raise AttributeError(name)\n  return None"
    test = "import shop\ndef test_it():\n    assert shop.Blank().price is None"
    change({"shop.py": module.format("name == '_'"), "test_shop.py": test}, module.format("name == '__enter__'"))
    assert not gate(0).summary["review"]


@pytest.mark.parametrize(("size", "expression"), [(3000, "result[3000:4000]"), (30_000, "len(result)")])
def test_a_long_text_that_grows_is_seen(change, gate, size, expression):
    change(f"def page():\n    return 'a' * {size}", f"def page():\n    return 'a' * {size + 1}")
    assert gate(1).finding("page", "result")["expression"] == expression


def test_an_operator_is_tried(change, gate):
    module = "class Size:\n    def __ge__(self, other):\n        return {}"
    change(module.format(True), module.format(False))
    assert ">=" in gate(1).finding("Size.__ge__", "result")["code"]


def test_a_tests_own_path_is_kept_in_code_and_left_alone_in_a_text(change, gate):
    test = """
    import os, shop
    SCRIPT, NAME = "print(__file__)", os.path.basename(__file__)
    def test_it():
        assert shop.join(SCRIPT, NAME)
    """
    module = "def join(script, name):\n    return script + {!r} * (name == 'test_shop.py')"
    change({"shop.py": module.format("a"), "test_shop.py": test}, module.format("b"))
    assert gate(1).finding("join", "result")["after"] == "'print(__file__)b'"
