"""Only what a project declares is installed, and from where it says."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from alteron.pr.change.git import read_commits
from alteron.pr.prepare import prepare, read_change
from alteron.pr.sandbox import new_sandbox
from indexes import installed_wheels, rates

PROJECT = "[project]\nname = 'shop'\nversion = '1'\ndependencies = ['rates==1']\n"
NEEDS = {"requirements.txt": "rates==1"}
CODE = "def double(size: bool):\n    return size {}"


def filled(files, indexes):
    return {name: text.replace("PRIVATE", indexes.private) for name, text in files.items()}


@pytest.fixture
def installed(repo, gate, tmp_path):
    """Commit some files, make their environment, and say whose `rates` it has."""

    def call(files):
        repo.commit("Start", files)
        commits = read_commits(repo.root, "HEAD", "HEAD")
        impact, _ = read_change(commits, tmp_path / "work")
        ready = prepare(commits, impact, new_sandbox(tmp_path / "installing"), None, ExitStack())
        command = [ready.checkouts["head"].python.path, "-c", "import rates; print(rates.MAKER)"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    return call


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "--index-url PRIVATE\nrates==1"},
        {"requirements.txt": "--extra-index-url=PRIVATE\nrates<2"},
        {"requirements.txt": "-r deps/base.txt", "deps/base.txt": "-i PRIVATE\nrates==1"},
        {"requirements.txt": "-c pins.txt\nrates", "pins.txt": "-i PRIVATE\nrates==1"},
        {"requirements.txt": "-i PRIVATE", "pyproject.toml": PROJECT},
        {"pyproject.toml": PROJECT + "[[tool.uv.index]]\nurl = 'PRIVATE'\ndefault = true"},
        {
            "pyproject.toml": PROJECT + "[tool.uv.sources]\nrates = {index = 'ours'}\n"
            "[[tool.uv.index]]\nname = 'ours'\nurl = 'PRIVATE'\nexplicit = true"
        },
        NEEDS | {"uv.toml": "index-url = 'PRIVATE'"},
        NEEDS | {"uv.toml": "[pip]\nindex-url = 'PRIVATE'"},
        NEEDS | {"Pipfile": "[[source]]\nname = 'ours'\nurl = 'PRIVATE'"},
    ],
)
def test_the_projects_own_index_is_used(installed, indexes, files):
    assert installed(filled(files, indexes)) == "ours"
    assert "rates" not in indexes.public.asked


def test_a_folder_of_wheels_is_used_without_any_index(installed, indexes):
    wheels = {f"wheels/{name}": content for name, content in (rates(1, "kept") | installed_wheels("pytest")).items()}
    assert installed(wheels | {"requirements.txt": "--no-index\n--find-links wheels\nrates"}) == "kept"
    assert not indexes.public.asked


@pytest.mark.parametrize("route", ["PIP_EXTRA_INDEX_URL", "uv.toml"])
def test_the_users_own_index_is_used(installed, indexes, monkeypatch, tmp_path, route):
    if route == "uv.toml":
        (tmp_path / "settings/uv").mkdir(parents=True)
        (tmp_path / "settings/uv/uv.toml").write_text(f"[[index]]\nurl = '{indexes.private}'")
    else:
        monkeypatch.setenv(route, indexes.private)
    assert installed(NEEDS) == "ours"


def test_no_name_is_guessed_from_an_import(installed, indexes):
    project = PROJECT.replace("'rates==1'", "") + "description = 'Has a setup for rates'\n"
    test = "import setup, rates\ndef test_nothing():\n    pass"
    assert installed({"pyproject.toml": project, "tests/test_shop.py": test}) == ""
    assert not {"setup", "rates"} & set(indexes.public.asked)


def test_what_is_declared_for_the_tests_is_installed(installed, indexes):
    project = PROJECT.replace("'rates==1'", "") + "[dependency-groups]\ntest = ['rates==1']\ndocs = ['setup']"
    assert installed(filled({"pyproject.toml": project, "uv.toml": "index-url = 'PRIVATE'"}, indexes)) == "ours"


@pytest.mark.parametrize(
    ("files", "cause", "fix"),
    [
        ({"pyproject.toml": PROJECT + "[[tool.poetry.source]]\nurl = 'PRIVATE'"}, "[tool.poetry]", "Set UV_INDEX"),
        ({"pyproject.toml": PROJECT + "[[tool.pdm.source]]\nurl = 'PRIVATE'"}, "[tool.pdm]", "Set UV_INDEX"),
        ({"Pipfile": "[[source]]\nurl = 'PRIVATE/a'\n[[source]]\nurl = 'PRIVATE/b'"}, "Pipfile names", "--python"),
        ({"requirements/prod.txt": "--extra-index-url PRIVATE"}, "requirements/prod.txt names", "Set UV_INDEX"),
        ({"requirements.txt": "-i PRIVATE/${TOKEN}\nrates"}, "needs the variable TOKEN", "start with UV_"),
        ({"requirements.txt": "-r ../shared.txt\nrates"}, "includes shared.txt", "Commit it"),
        ({"requirements.txt": "--extra-index-url file:///absent\nrates"}, "missing or outside", "Commit that folder"),
        ({"requirements.txt": "-i PRIVATE\n-c pins.txt", "pins.txt": "-i PRIVATE/b"}, "more than one", "Keep one"),
        ({"requirements.txt": "-i PRIVATE\nrates==1 --hash=sha256:00"}, "none of the hashes", "Name the index"),
        ({"requirements.txt": "rates @ PRIVATE/s3cret-path/rates-3-py3-none-any.whl"}, "failed", "--python"),
        ({"pyproject.toml": PROJECT + "[tool.uv]\nindex = 'PRIVATE'"}, "pyproject.toml", "--python"),
    ],
)
def test_an_index_that_cannot_be_honoured_gives_no_verdict_and_shows_no_password(
    change, gate, indexes, files, cause, fix
):
    change(filled(NEEDS | files, indexes) | {"shop.py": CODE.format("* 2")}, CODE.format("+ size"))
    gated = gate(2)
    assert cause in gated.summary["reason"]
    assert fix in gated.summary["reason"]
    assert "rates" not in indexes.public.asked
    reports = "".join(path.read_text() for path in Path("out").iterdir() if path.is_file())
    assert "s3cret" not in gated.run.out + gated.run.err + reports


def test_an_index_above_the_projects_folder_gives_no_verdict(change, gate, indexes):
    files = {"uv.toml": "index-url = 'PRIVATE'", "app/requirements.txt": "rates", "app/shop.py": CODE.format("* 2")}
    change(filled(files, indexes), {"app/shop.py": CODE.format("+ size")})
    assert "uv.toml, above the project's folder" in gate(2, folder="repo/app").summary["reason"]
