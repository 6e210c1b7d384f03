"""The Python, the packages, the options and the services that a project asks for."""

import socketserver
import sys
import threading
from datetime import date

import pytest
from packaging.version import Version

from alteron.pr.change.tree import Tree
from alteron.pr.environment import pythons
from repos import Repo

DOUBLE = "def _double(size):\n    return size {}"
PROJECT = "[project]\nname = 'shop'\nversion = '1'\n"


def only_reached_by(change, test, files):
    """A change that gets a verdict only if this test passes first."""
    text = f"import shop\n{test}\n    assert shop._double(2) == 4"
    change({"shop.py": DOUBLE.format("* 2"), "tests/test_shop.py": text} | files, DOUBLE.format("+ size"))


@pytest.mark.parametrize(
    ("files", "day", "minor"),
    [
        ({}, "2031-01-01", sys.version_info.minor),
        ({}, "2020-06-01", 9),
        ({}, "2022-06-01", 10),
        ({".python-version": "3.10.4\n"}, "2031-01-01", 10),
        ({"pyproject.toml": PROJECT + "requires-python = '>=3.18'"}, "2020-06-01", 18),
        ({"test_new.py": "if sys.version_info >= (3, 18): pass"}, "2030-06-01", 18),
        ({"setup.cfg": "[options]\npython_requires = >=3.6,<3.10\n"}, "2031-01-01", 9),
    ],
)
def test_the_python_is_one_that_the_project_allows_and_of_the_commits_time(tmp_path, monkeypatch, files, day, minor):
    monkeypatch.setattr(
        pythons, "_installed", lambda: [(tmp_path, Version(f"3.{each}")) for each in (8, 9, 10, 18, 19)]
    )
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert pythons.choose_python([Tree(tmp_path, "")], date.fromisoformat(day), files)[1].minor == minor


def test_a_python_that_is_not_installed_is_named(change, gate):
    only_reached_by(change, "def test_it():", {"pyproject.toml": PROJECT + "requires-python = '>=3.99'"})
    assert "uv python install" in gate(2).summary["reason"]


def test_an_old_commit_gets_the_versions_of_its_day(change, gate, monkeypatch, users_index):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-06-01T12:00:00Z")
    test = "from importlib.metadata import version\ndef test_it():\n    assert version('iniconfig') == '2.1.0'"
    only_reached_by(change, test, {"requirements.txt": "iniconfig"})
    assert gate(0).summary["environment"].endswith("as of 2025-06-01")


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT + "optional-dependencies.fx = ['rates==1', 'setup']"},
        {"tox.ini": "[testenv]\ndeps =\n    rates==1\n    setup"},
        {"requirements.txt": "rates", "poetry.lock": "[[package]]\nname = 'rates'\nversion = '1'"},
    ],
)
def test_what_a_conftest_imports_is_installed_as_declared(change, gate, indexes, monkeypatch, files):
    monkeypatch.setenv("UV_DEFAULT_INDEX", indexes.private)
    conftest = {"tests/conftest.py": "import rates\nassert rates.MAKER == 'ours'"}
    only_reached_by(change, "def test_it():", files | conftest)
    assert not gate(0).summary["notes"]


def test_addopts_are_honoured_in_one_process(change, gate):
    files = {
        "pytest.ini": "[pytest]\naddopts = -n 2 -x --size=2 -m 'not slow'\npython_files = check_*.py\n",
        "conftest.py": "def pytest_addoption(parser):\n    parser.addoption('--size', type=int)",
        "tests/check_shop.py": """
            import pytest, shop
            def test_broken():
                assert False
            def test_it(request):
                assert shop._double(request.config.option.size) == 4
            @pytest.mark.slow
            def test_slow():
                pass
        """,
    }
    change({"shop.py": DOUBLE.format("* 2")} | files, DOUBLE.format("+ size"))
    assert gate(0, f"--python {sys.executable}").summary["n_existing_tests"] == 1


def test_addopts_for_a_missing_plugin_are_left_out(change, gate):
    only_reached_by(change, "def test_it():", {"pytest.ini": "[pytest]\naddopts = --no-such-option"})
    assert "`addopts`, so they were left out" in gate(0).summary["notes"][0]


def test_a_submodule_is_fetched_and_its_change_is_tested(repo, gate, tmp_path):
    library = Repo(tmp_path / "library")
    modules = f'[submodule "rates"]\n\tpath = rates\n\turl = {library.root}\n'
    repo.commit("Start", {".gitmodules": modules, "shop.py": "import rates\ndef tax():\n    return rates._rate()"})
    (repo.root / "rates").mkdir()
    for rate in 19, 20:
        library.commit("Work", {"__init__.py": f"def _rate():\n    return {rate}"})
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{library.git('rev-parse', 'HEAD')},rates")
        repo.commit("Bump", {})
    assert gate(1).finding("_rate", "result")["after"] == "20"


class Greeter(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(self.rfile.readline().upper())


def test_the_base_names_the_variables_and_services_that_tests_get(change, gate, repo, monkeypatch, confinement):
    monkeypatch.setenv("SHOP_URL", "a-long-secret" * 40)
    with socketserver.TCPServer(("127.0.0.1", 0), Greeter) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        module = f"""
        import os, socket

        def ask():
            with socket.create_connection({server.server_address!r}) as connection:
                connection.sendall(b"hello\\n")
                return connection.recv(5), os.environ["SHOP_URL"], {{}}
        """
        needs = f"[tool.alteron.pr]\nvariables = ['SHOP_URL']\nservices = [{server.server_address[1]}]"
        change(module.format(1), {"shop.py": module.format(2), "pyproject.toml": needs})
        assert not gate(2).summary["findings"]
        repo.commit("Refactor", {"shop.py": module.format(3)})
        gated = gate(1)
        server.shutdown()
    assert gated.finding("ask", "result")["after"] == "(b'HELLO', '<*>', 3)"
    assert not any(b"a-long-secret" in path.read_bytes() for path in gated.folder.rglob("*") if path.is_file())


def test_a_wrong_setting_is_named(change, gate):
    only_reached_by(change, "def test_it():", {"pyproject.toml": "[tool.alteron.pr]\nservice = [5432]"})
    assert "service: Extra inputs are not permitted" in gate(2).summary["reason"]
