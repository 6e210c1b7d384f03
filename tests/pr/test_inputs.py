"""Inputs behind fixtures, patches, event loops, data files and frames, and those that other tests lend."""

import sys

import pytest

OURS = f"--python {sys.executable}"


def assert_reproduces(repo, gated):
    assert repo.passes(gated.folder / "reproducers", "HEAD~1")
    assert not repo.passes(gated.folder / "reproducers", "HEAD")


def test_preprocessing_that_is_tested_with_frames_from_fixtures(change, gate, repo):
    module = "def clean(frame):\n    return frame.assign(text={})"
    change(
        {
            "prep.py": module.format("frame['text'].fillna('').str.lower().str.strip()"),
            "tests/reviews.csv": "text,stars\nGreat film,5\nToo long,2\n",
            "tests/conftest.py": """
                import pathlib, pandas, pytest

                @pytest.fixture(scope="session")
                def reviews():
                    return pandas.read_csv(pathlib.Path(__file__).with_name("reviews.csv"))
            """,
            "tests/test_prep.py": "import prep\ndef test_clean(reviews):\n    assert len(prep.clean(reviews))",
        },
        {"prep.py": module.format("[text.lower().strip() for text in frame['text']]")},
    )
    gated = gate(1, OURS, budget=4)
    finding = gated.finding("clean", "failure")
    assert "pandas.DataFrame" in finding["code"]
    assert "None" in finding["code"]
    assert_reproduces(repo, gated)


STORE = """
class Store:
    def __init__(self, connection):
        self._connection = connection

    {0}def price(self, item):
        return self._connection.rates.get(item{1})
"""
CONNECTION = """
import types, pytest, shop

@pytest.fixture(scope="module")
def connection():
    return types.SimpleNamespace(rates={"tea": 2})

@pytest.fixture(params=[1, 2])
def store(connection):
    yield shop.Store(connection)
"""


@pytest.mark.parametrize(
    "test",
    [
        "def test_price(store):\n    assert store.price('tea') == 2",
        """
        import unittest, shop
        from unittest import mock

        class Cases:
            @mock.patch("os.getcwd")
            def test_price(self, getcwd):
                getcwd.return_value.rates = {"tea": 2}
                self.assertEqual(self.make(getcwd()).price("tea"), 2)

        class TestStore(Cases, unittest.TestCase):
            def setUp(self):
                self.make = shop.Store
        """,
        """
        import asyncio, types, unittest, shop

        class TestStore(unittest.IsolatedAsyncioTestCase):
            async def asyncSetUp(self):
                self.store = shop.Store(types.SimpleNamespace(rates={"tea": 2}))

            async def test_price(self):
                await asyncio.sleep(0)
                self.assertEqual(await self.store.price("tea"), 2)
        """,
    ],
    ids=["fixtures", "patch", "async"],
)
def test_a_test_is_varied_in_its_own_place(change, gate, repo, test):
    kind = "async " * ("async def" in test)
    files = {"shop.py": STORE.format(kind, ".strip()"), "tests/conftest.py": CONNECTION, "tests/test_shop.py": test}
    change(files, STORE.format(kind, ""))
    gated = gate(1, budget=3)
    finding = gated.finding("Store.price", "type")
    assert finding["code"].startswith("# in tests/test_shop.py::")
    assert (finding["before"], finding["after"]) == ("2", "None")
    assert_reproduces(repo, gated)


def test_a_data_file_is_varied(change, gate, repo):
    module = (
        "def total(path):\n    with open(path) as file:\n        return sum(len(line.split(',')[{}]) for line in file)"
    )
    test = "import shop\ndef test_total():\n    assert shop.total('tests/sales.csv') == 4"
    change(
        {"shop.py": module.format(-1), "tests/sales.csv": "tea,2\njam,3\n", "tests/test_shop.py": test},
        module.format(1),
    )
    gated = gate(1, budget=3)
    assert "sample_file('sales.csv'" in gated.finding("total", "failure")["code"]
    assert_reproduces(repo, gated)


def test_an_object_from_another_features_test_meets_the_change(change, gate):
    module = """
    class Order:
        def __init__(self):
            self._coupons = []
        def discounted(self):
            self._coupons.append(10)
            return self

    def total(order):
        return 100 {}
    """
    tests = {
        "tests/test_total.py": "import shop\ndef test_total():\n    assert shop.total(shop.Order()) == 100",
        "tests/test_show.py": "import shop\ndef test_show():\n    assert repr(shop.Order().discounted())",
    }
    change({"shop.py": module.format("- sum(order._coupons)")} | tests, module.format("+ sum(order._coupons)"))
    assert gate(1, budget=3).finding("total", "result")["found_by"].endswith("a value from another test")


def test_a_block_of_code_in_the_docs_is_an_input_of_a_program_that_reads_code(change, gate):
    module = "import ast\ndef names(code):\n    return [{} for each in ast.parse(code).body]"
    files = {
        "shop.py": module.format("getattr(each, 'name', '')"),
        "tests/test_shop.py": "import shop\ndef test_names():\n    assert shop.names('def tea():\\n    return 1\\n')",
        "docs/use.md": "```python\nasync def jam():\n    return 1\n```\n",
    }
    change(files, module.format("each.name if isinstance(each, (ast.FunctionDef, ast.ClassDef)) else ''"))
    assert "async def jam" in gate(1, budget=3).finding("names", "result")["code"]
