"""Each risk signal leads to a finding where callers are hurt, and to none where they are not."""

import pytest

SIGNATURES = """
def removed(text: str, upper: bool = False):
    return text.upper() if upper else text

def moved(text: str, left: int = 0, right: int = 0):
    return " " * left + text + " " * right

def required(text: str, sep: str = " "):
    return text.count(sep)

def default(size: int, step: int = 2):
    return size * step

def swallows(text: str, strip: bool = False):
    return text.strip() if strip else text

def raises(size: int):
    if size < 0:
        raise ValueError("negative")
    return size

def lazy(items: list[int]):
    return [item + 1 for item in items]
"""
BROKEN = """
def removed(text: str):
    return text

def moved(text: str, right: int = 0, left: int = 0):
    return " " * left + text + " " * right

def required(text: str, sep: str):
    return text.count(sep)

def default(size: int, step: int = 3):
    async def sizes():  # which makes no generator of the function around it
        yield size

    return size * step

def swallows(text: str, strip: bool = False, **kwargs):
    return text.strip() if strip else text

def raises(size: int):
    if size < 0:
        raise KeyError("negative")
    return size

def lazy(items: list[int]):
    for item in items:
        yield item + 1
"""


def risks(gated):
    return {(each["origin"].rpartition(":")[2], each["risk"]) for each in gated.summary["signals"]}


def test_signals_of_functions(change, gate, repo):
    change(SIGNATURES, BROKEN)
    gated = gate(1, budget=8)
    assert risks(gated) == {
        ("removed", "parameter-removed"),
        ("moved", "parameter-moved"),
        ("required", "parameter-required"),
        ("default", "default-changed"),
        ("swallows", "kwargs-swallowed"),
        ("raises", "exceptions-changed"),
        ("lazy", "became-generator"),
    }
    assert gated.listed() >= {
        ("removed", "failure"),
        ("moved", "result"),
        ("required", "failure"),
        ("default", "result"),
        ("swallows", "accepted"),
        ("raises", "exception"),
        ("lazy", "type"),
    }
    assert "has another position" in gated.finding("moved", "result")["oracle_text"]
    assert repo.passes(gated.folder / "reproducers", "HEAD~1")
    assert repo.fails_all(gated.folder / "reproducers", "HEAD")


CLASSES = """
class Item:
    pass

class Book(Item):
    pass

class Shelf:
    def __init__(self, size: int = 1):
        self.size = size

    def __len__(self):
        return 1

class Tag:
    def __init__(self, name: str = ""):
        self.name = name

def gone():
    return 1

def kept():
    return 2
"""


def test_signals_of_the_surface(change, gate):
    after = CLASSES.replace("Book(Item)", "Book").replace("def gone():\n    return 1\n", "")
    after = after.replace("    def __len__(self):\n        return 1\n", "")
    after = after.replace("= name\n", "= name\n\n    def __eq__(self, other):\n        return self is other\n")
    change(
        {"src/shop/core.py": CLASSES, "src/shop/__init__.py": "from shop.core import Book, Item, Shelf, Tag, kept"},
        {"src/shop/core.py": after, "src/shop/__init__.py": "from shop.core import Book, Item, Shelf, Tag"},
    )
    gated = gate(1, budget=1)
    assert risks(gated) == {
        ("Book", "base-class-lost"),
        ("Shelf", "special-method-lost"),
        ("Tag", "special-method-lost"),
        ("gone", "name-lost"),
        ("kept", "re-export-lost"),
    }
    assert gated.listed() >= {(name, "lost") for name in ("Book", "Shelf", "Tag", "gone", "kept")}
    assert "assert issubclass(shop.Book, shop.Item)" in gated.reproducer("Book", "lost").read_text()


def test_a_signal_alone_is_no_finding(change, gate):
    change(
        "def total(prices: list[int], extra: int = 0):\n    return sum(prices) + extra",
        "def total(prices: list[int], extra: int | None = None):\n    return sum(prices) + (extra or 0)",
    )
    gated = gate(0)
    assert risks(gated) == {("total", "default-changed")}
    assert gated.summary["functions"][0]["result"] == "same"


def test_a_helper_that_the_package_does_not_offer_may_change(change, gate):
    core = "def price():\n    return {}\n\ndef {}:\n    return cents / 100"
    change(
        {
            "shop/__init__.py": "from .core import price",
            "shop/core.py": core.format("scale(150)", "scale(cents)"),
        },
        {"shop/core.py": core.format("to_units(cents=150)", "to_units(*, cents)")},
    )
    assert gate(0).summary["verdict"] == "clean"


def test_a_value_that_a_module_only_imported_may_go(change, gate):
    files = {"shop/__init__.py": "", "shop/rates.py": "VAT = 20", "README.md": "VAT and FEE"}
    change(files | {"shop/cart.py": "from shop.rates import VAT\nFEE = 1"}, {"shop/cart.py": ""})
    assert gate(1).listed() == {("FEE", "lost")}


def test_a_name_that_cannot_be_read_hides_no_other(change, gate):
    module = "__all__ = ['lazy', int, 'price']\ndef __getattr__(name):\n    raise ImportError(name)\n"
    change(module + "def price():\n    return 1", module + "def price():\n    return 2")
    assert gate(1).listed() == {("price", "result")}


@pytest.mark.parametrize(("docs", "code"), [("Prices scale with size.", 0), ("Call `scale`.", 1)])
def test_a_helper_is_public_if_the_docs_name_it_as_code(change, gate, docs, code):
    files = {"shop/__init__.py": "from .core import price", "README.md": docs}
    core = "def price():\n    return scale()\n\ndef scale():\n    return 1"
    change(files | {"shop/core.py": core}, {"shop/core.py": "def price():\n    return 1"})
    gate(code)


def test_a_new_test_of_something_else_does_not_excuse_a_lost_module(change, gate):
    price = "def price():\n    return {}"
    test = "import shop\ndef test_price():\n    assert shop.price() == 2"
    after = {"shop.py": price.format(2), "till.py": None, "test_shop.py": test}
    change({"shop.py": price.format(1), "till.py": "def ring():\n    pass"}, after, "Fix price")
    assert gate(1).summary["reason"] == "Regression: till is gone."
