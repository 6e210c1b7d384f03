import gc
import shlex
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from uuid import uuid4

import pytest
import typer
from hypothesis import settings

import toy
from alteron import cli, console
from alteron.models import local
from project import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as in startup/


def pytest_addoption(parser):
    parser.addoption("--walks", type=int, help="Take this many long random walks through a pipeline.")


def pytest_collection_finish():
    gc.freeze()  # a full collection is slow once torch is on the heap


@pytest.fixture(autouse=True, scope="session")
def _environment():
    """Fixtures that outlive a test run without a cache. No output is wrapped, whatever the terminal."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALTERON_CACHE_MB", "0")
        patch.setenv("PYTHONPATH", str(toy.ROOT / "tests" / "startup"))
        patch.delenv("COLUMNS", raising=False)
        patch.setattr(console, "monotonic", lambda: 0)  # or a slow machine would add lines of progress
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))  # typer builds them all at each call
        yield


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid4().hex
    monkeypatch.setenv("ALTERON_CACHE_DIR", str(folder))
    monkeypatch.delenv("ALTERON_CACHE_MB")
    return folder


@pytest.fixture
def one_process(monkeypatch, tmp_path):
    """Load local models in the test's process, which saves a worker's seconds of imports.

    No file is watched, so it suits a test of what a model answers, and none of the cache or of what a model reads.
    Every kind of model keeps a test with a worker.
    """
    monkeypatch.setattr(local, "WorkerProcess", lambda python, timeout: local._InThisProcess())
    monkeypatch.setattr(sys, "path", sys.path[:])  # a loader's folder is added to it
    known = set(sys.modules)
    yield
    for name in sys.modules.keys() - known:
        if str(vars(sys.modules[name]).get("__file__")).startswith((str(tmp_path), str(toy.ROOT / "models"))):
            del sys.modules[name]


@dataclass
class Run:
    code: int
    out: str
    err: str

    def failed_with(self, *phrases):
        """Assert exit status 2, a message that holds the phrases, and no traceback."""
        assert self.code == 2, self
        assert "Traceback" not in self.err, self.err
        for phrase in phrases:
            assert phrase in self.err, self.err


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line of `alteron` or `alteron-ci` in an empty working directory."""
    monkeypatch.chdir(tmp_path)

    def call(line, code=None):
        argv = shlex.split(line)
        monkeypatch.setattr(sys, "argv", argv)
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            {"alteron": cli.main, "alteron-ci": cli.ci_main}[argv[0]]()
        result = Run(ended.value.code, *capsys.readouterr())
        assert code in (None, result.code), result
        return result

    return call


@pytest.fixture
def inputs(run):
    """Reviews, and the same robust model in the folders `old` and `new`."""
    toy.write_csv("reviews.csv", toy.REVIEWS)
    toy.write_model("old")
    toy.write_model("new")


@pytest.fixture
def ci(run, inputs, tmp_path_factory):
    """With a corpus and the snapshot of a robust v1 in place, gate the model in the folder `new`."""
    made = tmp_path_factory.getbasetemp() / "baseline"  # by the first test to ask
    if not made.exists():
        run(f"alteron corpus generate --sa-source reviews.csv --mr-ids generic --output-dir {made}/corpus", 0)
        flags = f"--model-dir old --model-version v1 --corpus-dir {made}/corpus --output-dir {made}/base"
        run(f"alteron snapshot baseline --no-search {flags}", 0)
    shutil.copytree(made, ".", dirs_exist_ok=True)

    def call(flags="", code=None):
        return run(
            "alteron-ci --no-search --corpus-dir corpus --baseline-snapshot-dir base --candidate-model-dir new "
            f"--candidate-version v2 --output-dir out {flags}",
            code,
        )

    return call


@pytest.fixture
def check(run, inputs):
    """Run `alteron check` on reviews.csv with the models in the folders `old` and `new`, on two quick relations.

    The search takes most of such a run's time, so a test must ask for it.
    """

    def call(flags="", code=None, data="reviews.csv", task="topic", baseline="old", candidate="new", search=False):
        models = f"--baseline {baseline} --candidate {candidate}"
        flags += "" if "--mr-ids" in flags else f" --mr-ids {toy.QUICK}"
        flags += "" if search else " --no-search"
        return run(f"alteron check {data} --task {task} {models} --output-dir out {flags}", code)

    return call


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("first"))
    assert project.repro() == {"corpus", "snapshot", "candidate", "diff"}
    assert "Passed: v2" in project.output
    assert "recomputed" not in project.output
    project.commit()
    return project


@pytest.fixture
def project(first_run, tmp_path):
    """A project that has passed pr-fast once, and committed that."""
    return Project(shutil.copytree(first_run.root, tmp_path / "project"), tmp_path / "library")


@pytest.fixture
def shell(tmp_path, tmp_path_factory):
    return Project(tmp_path, tmp_path_factory.mktemp("outside") / "library")
