import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from indexes import installed_wheels, rates, serving, wheel
from repos import Gated, Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def gate(run, repo, monkeypatch, tmp_path_factory, request):
    """Gate the last commit against the one before. The tests of one process share their environments.

    A search ends early once it has tried every call. Where it is not the subject, a function takes at most a bool.
    """
    if "users_index" not in request.fixturenames:
        request.getfixturevalue("indexes")
    monkeypatch.setenv("ALTERON_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pr-cache"))
    monkeypatch.delenv("GITHUB_EVENT_PATH", raising=False)

    def call(code=None, flags="", budget=2, base="HEAD~1", folder="repo"):
        done = run(f"alteron pr --repo {folder} --base {base} --output-dir out --budget {budget} {flags}", code)
        return Gated(done, Path("out").resolve())

    return call


@pytest.fixture
def change(repo):
    """Two commits. A text stands for the module `shop`."""

    def call(before, after, message="Refactor"):
        for text, files in ("Start", before), (message, after):
            repo.commit(text, {"shop.py": files} if isinstance(files, str) else files)

    return call


@pytest.fixture(params=["bubblewrap", "no bubblewrap (it is not installed)"], ids=["bubblewrap", "guard"])
def confinement(request, monkeypatch, tmp_path):
    """Each of the two ways in which tests are confined, as a report names it."""
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if request.param != "bubblewrap":
        (programs := tmp_path / "programs").mkdir()
        (programs / "git").symlink_to(shutil.which("git"))
        monkeypatch.setenv("PATH", str(programs))
    elif not shutil.which("bwrap") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("bubblewrap does not work here")
    return request.param


@pytest.fixture(scope="session")
def _servers():
    tools = installed_wheels("pytest") | installed_wheels("setuptools")
    with (
        serving(tools | rates(9, "a stranger's") | wheel("setup", 1, {})) as public,
        serving(tools | rates(1, "ours") | rates(2, "bumped"), login="shop:s3cret-word") as private,
    ):
        yield public, private


@pytest.fixture
def users_index():
    """Lets the gate install from the index that this machine is set up for. Without it, no test needs a network."""


@pytest.fixture
def indexes(_servers, monkeypatch, tmp_path):
    """A public index, which is the user's default, and a private one. Each has its own library called `rates`."""
    public, private = _servers
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setenv("UV_DEFAULT_INDEX", public.url)
    public.asked.clear()
    return SimpleNamespace(public=public, private=private.url.replace("//", "//shop:s3cret-word@"))
