from pathlib import Path

import pytest

from repos import Gated, Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def gate(run, repo, monkeypatch, tmp_path_factory):
    """Gate the last commit against the one before. The tests of one process share their environments.

    A search ends early once it has tried every call. Where it is not the subject, a function takes at most a bool.
    """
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
