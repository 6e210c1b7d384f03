"""A local model's own process: its failures, what it is seen to read, and its environment."""

import os
import subprocess
import sys
import time
import venv
import zipfile
from pathlib import Path

import psutil
import pytest

import alteron
import toy
from alteron.storage import hashing

ALTERON = Path(sys.executable).with_name("alteron")
CHECK = f"check reviews.csv --task topic --baseline old --candidate new --mr-ids {toy.QUICK} --output-dir out"


def with_prefix(code, folder="new", **options):
    loader = toy.write_model(folder, **options) / "loader.py"
    loader.write_text(
        f"import atexit, ctypes, os, signal, sqlite3, subprocess, sys, time\n{code}\n{loader.read_text()}"
    )


@pytest.mark.parametrize(
    ("code", "predict", "cause"),
    [
        ("os._exit(0)", "[]", "ended with status 0 before it could load"),
        ("", "os._exit(0)", "ended with status 0 before it could answer a batch"),
        ("atexit.register(os._exit, 0)", "list(map(answer, texts))", "ended with status 0 in an exit hook"),
        ("", "ctypes.string_at(0)", "killed by SIGSEGV"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "[]", "may have run out of memory"),
        ("os.fork() or time.sleep(600); os.abort()", "[]", "killed by SIGABRT"),  # its child keeps the pipe open
        ("", "time.sleep(600)", "within 2 s, and was stopped. If it is only slow, raise `timeout`"),
        ("time.sleep(600)", "[]", "did not load within 2 s"),
        ("input()", "[]", "EOFError"),
    ],
)
def test_a_model_that_ends_or_hangs_gives_no_verdict(check, code, predict, cause):
    with_prefix(code, predict=predict, settings="timeout: 2" if "within" in cause else "")
    check().failed_with("Model new", cause)
    assert not Path("out/ci_summary.json").exists()
    assert not [child for child in psutil.Process().children() if "worker/main.py" in " ".join(child.cmdline())]


def test_what_a_model_prints_and_where_it_goes_do_not_reach_the_verdict(inputs):
    with_prefix("print('Passed'); os.write(1, b'\\x80noise'); os.chdir('/')", prepare=toy.CASE_SENSITIVE)
    done = subprocess.run([ALTERON, *CHECK.split()], capture_output=True)
    assert (done.returncode, done.stdout[:8]) == (1, b"Blocked:")
    assert b"Passed\n" in done.stderr


def test_a_model_does_not_outlive_a_run_that_is_killed(inputs):
    stuck = "ctypes.PyDLL(None).sleep(600)"  # which lets no other thread run
    with_prefix(f"open('pid.part', 'w').write(str(os.getpid())); os.rename('pid.part', 'pid'); {stuck}")
    with subprocess.Popen([ALTERON, *CHECK.split()]) as run:
        while not Path("pid").exists():
            assert run.poll() is None
            time.sleep(0.05)
        worker = psutil.Process(int(Path("pid").read_text()))
        run.kill()
    _, alive = psutil.wait_procs([worker], timeout=2)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_loader_can_hand_its_functions_to_other_processes(check):
    with_prefix("import multiprocessing", predict="POOL[0].map(answer, texts)")
    toy.edit(
        "new/loader.py",
        "def load():",
        "POOL = []\ndef load():\n    POOL.append(multiprocessing.get_context('spawn').Pool(1))",
    )
    check(code=0)


def switch_in_database(state):
    import sqlite3

    with sqlite3.connect("switch.db") as db:
        db.executescript(f"DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT '{state}'")
    db.close()


def write(path):
    def change(state):
        Path(path).parent.mkdir(exist_ok=True)
        before = Path(path).stat() if Path(path).exists() else None
        Path(path).write_text(f"STATE = '{state}'")
        if before:  # the size is the same too
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    return change


@pytest.mark.parametrize(
    ("is_off", "change"),
    [
        pytest.param("__import__('lazy').STATE == 'no'", write("lazy.py"), id="a module imported while predicting"),
        pytest.param("'no' in open('new/.threshold').read()", write("new/.threshold"), id="a dotfile"),
        pytest.param("'no' in open('new/.state/x').read()", write("new/.state/x"), id="a hidden folder"),
        pytest.param("'no' in open('elsewhere/x').read()", write("elsewhere/x"), id="an undeclared file"),
        pytest.param("os.path.exists('no')", lambda state: Path(state).touch(), id="a file that appears"),
        pytest.param("'no' in os.listdir('flags')", lambda state: write(f"flags/{state}")(state), id="a listing"),
        pytest.param(
            "sqlite3.connect('switch.db').execute('SELECT * FROM t').fetchone() == ('no',)",
            switch_in_database,
            id="a database",
        ),
    ],
)
def test_the_cache_follows_what_a_model_reads(ci, is_off, change):
    """Only late inputs are touched, so asking the first few again would not show it."""
    late = {row["followup_text"] for row in toy.read_csv("corpus/capitalization.csv")[80:]}
    with_prefix(f"LATE = {sorted(late)}", prepare=f"'' if text in LATE and {is_off} else {toy.ROBUST}")
    change("ok")
    subprocess.run([sys.executable, "-m", "compileall", "-q", "-l", "."], check=True)
    assert "no longer gives" not in ci("--profile release-full", 0).err
    change("no")
    assert "no longer gives" not in ci("--profile release-full", 1).err


def test_a_change_that_cannot_be_seen_shows_in_the_inputs_that_are_asked_again(ci, monkeypatch):
    with_prefix("", prepare=f"{toy.CASE_SENSITIVE} if os.getenv('CASED') else {toy.ROBUST}")
    ci(code=0)
    monkeypatch.setenv("CASED", "1")
    assert "no longer gives the answers that were cached" in ci(code=1).err


def test_a_snapshot_names_what_its_model_read_and_nothing_that_it_only_wrote(ci):
    Path("words.txt").write_text("superb")
    with_prefix("import json; open('words.txt').read(); open('log', 'w').write('x'); open('log').read()")
    ci(code=0)
    reads = toy.read_json("out/snapshots/candidate/snapshot_manifest.json")["provenance"]["reads"]
    assert [path for path, state in reads.items() if state != "absent"] == ["words.txt"]


def test_a_large_files_stored_hash_is_not_trusted_on_its_size_and_time(tmp_path, monkeypatch, cache_dir):
    monkeypatch.setattr(hashing, "time", lambda: time.time() + 60)
    weights = tmp_path / "weights"
    weights.write_bytes(b"a" * 2**23)
    first, before = hashing.hash_file(weights), weights.stat()
    assert first in next((cache_dir / "hashes").iterdir()).read_text()
    while weights.stat().st_ctime_ns == before.st_ctime_ns:
        weights.write_bytes(b"b" * 2**23)
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert hashing.hash_file(weights) != first


# Each version's own environment


@pytest.fixture
def environments(inputs):
    """Two environments without Alteron, whose package `cleaner` differs, and one model that uses it."""
    for name, prepare in ("env1", toy.ROBUST), ("env2", toy.CASE_SENSITIVE):
        venv.create(name, symlinks=True)
        [packages] = Path(name).glob("lib/*/site-packages")
        with zipfile.ZipFile(wheel(name[-1], prepare)) as archive:
            archive.extractall(packages)
    for folder in "old", "new":
        with_prefix("import cleaner", folder, prepare="cleaner.prepare(text)")


def wheel(version, prepare):
    path, info = Path(f"cleaner-{version}-py3-none-any.whl"), f"cleaner-{version}.dist-info"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("cleaner.py", f"def prepare(text):\n    return {prepare}\n")
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: cleaner\nVersion: {version}\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "cleaner.py,,\n")
    return path


def test_one_model_is_gated_under_two_interpreters(run, check, environments):
    check("--baseline-python env1/bin/python --candidate-python env1", 0, candidate="old")
    out = check("--baseline-python env1/bin/python --candidate-python env2", 1, candidate="old").out
    assert "same files" not in out
    [command] = [line for line in out.replace("\\\n", "").splitlines() if "alteron explain" in line]
    assert "capital letters" in run(command, 0).out
    options = {"task": "topic", "mr_ids": "capitalization", "baseline_python": "env1"}
    assert not alteron.check("reviews.csv", "old", "old", candidate_python=Path("env2"), **options).passed


def test_model_yaml_names_an_interpreter_and_a_flag_beats_it(check, environments):
    for folder, name in ("old", "env1"), ("new", "env2"):
        toy.edit(f"{folder}/model.yaml", "revision", f"python: ../{name}/bin/python\nrevision")
    check(code=1)
    check("--candidate-python env1", 0)


def test_requirements_build_an_environment_once_and_again_when_they_change(check, environments):
    Path("pins.txt").write_text("cleaner==1\n")
    Path("requirements.txt").write_text("--no-index\n--find-links .\n-c pins.txt\ncleaner\n")
    toy.edit("new/model.yaml", "revision", "requirements: ../requirements.txt\nrevision")
    assert "Building" in check("--baseline-python env1", 0).err
    assert "Building" not in check("--baseline-python env1", 0).err
    Path("pins.txt").write_text("cleaner==2\n")
    assert "Building" in check("--baseline-python env1", 1).err
    Path("pins.txt").write_text("cleaner==3\n")
    check("--baseline-python env1").failed_with("requirements.txt: uv could not install this", "cleaner==3")


BACKEND = """
import zipfile

def build_wheel(folder, *_, **__):
    with zipfile.ZipFile(f"{folder}/cleaner-1-py3-none-any.whl", "w") as wheel:
        for name in "METADATA", "WHEEL", "RECORD":
            wheel.write(f"cleaner-1.dist-info/{name}")
        wheel.write("cleaner.py")
    return "cleaner-1-py3-none-any.whl"
"""


@pytest.mark.parametrize("line", ["libs/cleaner", "cleaner @ file://{}/libs/cleaner"])
def test_a_local_package_in_the_requirements_is_built_again_after_an_edit(check, environments, line):
    with zipfile.ZipFile(wheel(1, toy.ROBUST)) as archive:
        archive.extractall("libs/cleaner")
    Path("libs/cleaner/backend.py").write_text(BACKEND)
    system = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n"
    Path("libs/cleaner/pyproject.toml").write_text(f"{system}[project]\nname = 'cleaner'\nversion = '1'\n")
    Path("requirements.txt").write_text(f"--no-index\n{line.format(Path.cwd())}\n")
    toy.edit("new/model.yaml", "revision", "requirements: ../requirements.txt\nrevision")
    check("--baseline-python env1", 0)
    toy.edit("libs/cleaner/cleaner.py", ".lower()", "")
    check("--baseline-python env1", 1)


@pytest.mark.parametrize("model", ["model.onnx", "model.joblib", "model.skops", "checkpoint"])
def test_a_library_that_is_missing_there_is_named(check, environments, model):
    Path("checkpoint").mkdir()
    Path("checkpoint/config.json" if model == "checkpoint" else model).touch()
    result = check("--baseline-python env1 --candidate-python env1", candidate=model)
    result.failed_with("needs", "Add that to the environment of env1")


def test_an_interpreter_that_cannot_work_is_refused(check, inputs):
    check("--candidate-python nowhere/python").failed_with("nowhere/python: no Python interpreter there")
    check("--candidate-python true").failed_with("does not run as a Python interpreter")
    Path("answers.csv").touch()
    check("--candidate-python python3", candidate="answers.csv").failed_with("cannot run in python3")
    Path("answers.yaml").write_text("predictions: answers.csv\ntimeout: 3\n")
    check(candidate="answers.yaml").failed_with("`timeout` here is for a model that runs on this machine")
