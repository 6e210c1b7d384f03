"""The prediction cache, and runs that are cut short."""

import importlib
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import toy
from alteron.models.cache.store import Cache
from tiny import save_tiny

# It writes down each input once it has answered, and dies at its first call after KILL_AFTER of them.
LOGGING = """
import os, signal
ANSWERED = []

def logged(texts):
    if len(ANSWERED) >= int(os.environ.get("KILL_AFTER", 10**9)):
        os.kill(os.getpid(), signal.SIGKILL)
    ANSWERED.extend(texts)
    with open(os.environ.get("ASKED", "asked.log"), "a") as file:
        file.writelines(text + "\\n" for text in texts)
    return [answer(text) for text in texts]
"""
COUNTING = """
import transformers
from alteron.models.backends.forward import ForwardPass

def load(model_dir):
    logits = ForwardPass.logits
    ForwardPass.logits = lambda self, rows: print(*rows, sep="\\n", file=open("asked.log", "a")) or logits(self, rows)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(model_dir)
    return model, transformers.AutoTokenizer.from_pretrained(model_dir)
"""
PROBED, ASKED_AGAIN = 3 * 32, 32
CREATE = "snapshot create --no-search --model-dir new --model-version v2 --corpus-dir corpus --output-dir"


def write_logging_model(folder="new", **options):
    loader = toy.write_model(folder, predict="logged(texts)", **options) / "loader.py"
    loader.write_text(loader.read_text() + LOGGING)


def asked(name="asked.log"):
    """The inputs that were answered since the last call."""
    path = Path(name)
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


def start(line, limit=None, **environment):
    command = [Path(sys.executable).with_name("alteron"), *line.split()]
    return subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.PIPE, text=True, preexec_fn=limit)


def finish(process):
    error = process.communicate()[1]
    return process.returncode, error


@pytest.fixture
def large(run, tmp_path, tmp_path_factory):
    """A corpus of 5,000 or so inputs, and the files of its snapshot. The first test to ask makes them for all."""
    made = tmp_path_factory.getbasetemp() / "large-corpus"
    if not made.exists():
        rows = [(f"{text} Seat {seat}.", label) for seat in range(5) for text, label in toy.REVIEWS]
        toy.write_csv("reviews.csv", rows)
        write_logging_model()
        run("alteron corpus generate --sa-source reviews.csv --mr-ids generic --output-dir corpus", 0)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ALTERON_CACHE_MB", "0")
            run(f"alteron {CREATE} expected", 0)
        asked()
        shutil.copytree(tmp_path, made)
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    return toy.contents("expected")


def test_a_change_of_policy_repeats_only_a_few_predictions(ci):
    write_logging_model()
    ci(code=0)
    first = set(asked())
    ci("--regression-threshold 0.2", 0)
    assert len(asked()) == ASKED_AGAIN
    ci("--profile release-full", 0)
    assert (more := asked())
    assert len(first & set(more)) <= 32  # the probe's, which are not kept


def test_check_repeats_only_a_few_inputs_of_either_model(check):
    write_logging_model("old")
    write_logging_model("new", prepare=toy.CASE_SENSITIVE)
    reports = check(code=1).out, toy.contents("out")
    assert asked()
    assert (check(code=1).out, toy.contents("out")) == reports
    assert len(asked()) == 2 * ASKED_AGAIN


def test_no_change_to_a_model_is_hidden(ci, monkeypatch):
    prepare = f"{toy.ROBUST} if 'on' in open('switch').read() else {toy.CASE_SENSITIVE}"
    for settings in "", "depends_on: [../switch]\n":
        toy.write_model("new", prepare, settings=settings)
        for state, code in ("on", 0), ("off", 1), ("on", 0):
            Path("switch").write_text(state)
            ci(code=code)

    toy.write_model("new")
    ci(code=0)
    toy.write_model("new", toy.CASE_SENSITIVE)  # under the same revision
    ci(code=1)


def test_a_loader_is_cached_by_the_version_that_it_is_told_and_by_its_modules_code(ci, monkeypatch):
    toy.write_model("new", f"{toy.ROBUST} if VERSION == ['v2'] else text")
    toy.edit(
        "new/loader.py", "def load():", "VERSION = []\ndef load(model_version):\n    VERSION.append(model_version)"
    )
    ci(code=0)
    ci("--candidate-version v3", 1)

    for prepare, code in (toy.ROBUST, 0), (toy.CASE_SENSITIVE, 1):
        shutil.copy(toy.write_model("scratch", prepare) / "loader.py", "serving.py")
        ci("--model-loader serving:load", code)


@pytest.mark.parametrize("loader", ["../serve/entry.py:load", "serve.entry:load"])
def test_a_change_to_a_loaders_helper_is_not_hidden(ci, loader):
    Path("new/model.yaml").write_text(f"loader: {loader}\nrevision: '1'\n")
    helper = "loader" if loader.endswith(".py:load") else "serve.loader"
    for prepare, code in (toy.ROBUST, 0), (toy.CASE_SENSITIVE, 1):
        toy.write_model("serve", prepare)
        lazily = f"def load():\n    def run(texts):\n        from {helper} import load\n        return load()(texts)\n"
        Path("serve/entry.py").write_text(lazily + "    return run\n")
        ci(code=code)


def test_a_module_that_the_caller_imported_earlier_is_run_as_it_is_now(ci, monkeypatch):
    Path("new/model.yaml").write_text("loader: notebook_model:load\ndepends_on: [../notebook_model.py]\n")
    shutil.copy("old/loader.py", "notebook_model.py")
    monkeypatch.syspath_prepend(".")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    importlib.import_module("notebook_model")
    toy.edit("notebook_model.py", ".lower()", "")
    ci(code=1)
    del sys.modules["notebook_model"]


@pytest.mark.parametrize("moves", [1, 5, 11])
def test_a_run_that_ends_while_its_reports_move_into_place_can_be_repeated(ci, monkeypatch, moves):
    replace = Path.replace

    def until_killed(path, target):
        if target.parent.name == "out" and len([*Path("out").glob("[!.]*.*")]) == moves:
            sys.exit(137)
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", until_killed)
        ci(code=137)
    ci(code=0)
    assert not list(Path("out").rglob(".*"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_log_that_cannot_be_written_does_not_read_as_a_block(ci):
    ci(code=0)
    with Path("/dev/full").open("w") as full:
        command = [Path(sys.executable).with_name("alteron"), "gate", "--report-dir", "out"]
        assert subprocess.run(command, stdout=full, stderr=full).returncode == 2


def test_a_new_library_version_is_not_answered_from_the_cache(ci, monkeypatch, tmp_path):
    write_logging_model()
    ci(code=0)
    first = asked()
    (tmp_path / "site" / "xgboost-9.0.dist-info").mkdir(parents=True)
    (tmp_path / "site" / "xgboost-9.0.dist-info" / "METADATA").write_text("Name: xgboost\nVersion: 9.0\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    ci(code=0)
    assert asked() == first


def test_a_token_sequence_is_run_once_across_runs(run):
    toy.write_csv("reviews.csv", toy.REVIEWS)
    save_tiny("new")  # uncased
    Path("new/model.yaml").write_text("loader: loader.py:load\nrevision: '1'\n")
    Path("new/loader.py").write_text(COUNTING)
    for relation, fresh in ("space-injection", True), ("capitalization", False):
        run(f"alteron corpus generate --sa-source reviews.csv --mr-ids {relation} --output-dir corpus", 0)
        run(f"alteron {CREATE} out", 0)
        assert (len(asked()) > PROBED + ASKED_AGAIN) == fresh


@pytest.mark.parametrize("after", [300, 3000])
def test_a_killed_run_goes_on_where_it_stopped(run, large, after):
    assert finish(start(f"{CREATE} out", KILL_AFTER=str(after)))[0] == 2
    finished = asked()[PROBED:]
    run(f"alteron {CREATE} out", 0)
    assert len(set(finished) & set(asked())) <= ASKED_AGAIN + 0.02 * len(finished)
    assert toy.contents("out") == large


def test_a_full_disk_stops_the_run_and_loses_next_to_nothing(run, large):
    def no_file_may_grow():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    code, error = finish(start(f"{CREATE} out", no_file_may_grow))
    assert code == 2
    assert "cannot write the prediction cache" in error
    assert "Traceback" not in error
    finished = asked()[PROBED:]
    run(f"alteron {CREATE} out", 0)
    assert len(set(finished) & set(asked())) <= ASKED_AGAIN + 32 + 0.02 * len(finished)  # and a batch not yet saved
    assert toy.contents("out") == large


def test_runs_at_once_share_a_new_cache(run, large):
    runs = [start(f"{CREATE} out{at}", ASKED=f"asked{at}.log") for at in range(3)]
    assert [(code, "cache" in error) for code, error in map(finish, runs)] == [(0, False)] * 3
    run(f"alteron {CREATE} out", 0)
    assert len(asked()) == ASKED_AGAIN
    assert [toy.contents(folder) for folder in ("out", "out0", "out1", "out2")] == [large] * 4


def test_the_cache_stays_within_its_size_by_dropping_the_longest_unused(run, large, monkeypatch, cache_dir):
    monkeypatch.setenv("ALTERON_CACHE_MB", "1")
    for version in "a", "b", "c", "a", "d", "e", "a", "f", "g":
        run(f"alteron {CREATE} out --model-version {version}", 0)
    [file] = cache_dir.glob("*.sqlite")
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert file.stat().st_size < 1_100_000
    asked()
    counts = Counter()
    for version in "a", "g", "b":
        run(f"alteron {CREATE} out --model-version {version}", 0)
        counts[version] += len(asked()) - ASKED_AGAIN
    assert set(+counts) == {"b"}


def test_a_damaged_or_unusable_cache_costs_only_time(ci, cache_dir, monkeypatch):
    ci(code=0)
    for file in cache_dir.iterdir():
        file.write_bytes(b"not a database" * 1000)
    assert "It was removed" in ci(code=0).err
    assert "cache" not in ci(code=0).err

    monkeypatch.setenv("ALTERON_CACHE_DIR", "reviews.csv")
    assert "going on without the prediction cache" in ci(code=0).err
    monkeypatch.setenv("ALTERON_CACHE_MB", "1 GB")
    ci().failed_with("ALTERON_CACHE_MB is '1 GB'", "whole number")


def test_a_cache_that_is_collected_in_another_thread_closes_quietly(cache_dir, monkeypatch):
    unraised = []
    monkeypatch.setattr(sys, "unraisablehook", lambda raised: unraised.append(repr(raised.exc_value)))
    held = [Cache()]
    assert list(cache_dir.glob("*-wal"))
    with ThreadPoolExecutor() as other:
        other.submit(held.clear)
    assert not unraised
    assert not list(cache_dir.glob("*-wal"))
