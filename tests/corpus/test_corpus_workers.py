"""A corpus of several chunks, made by worker processes."""

import os
import subprocess
import sys
import time
from pathlib import Path

import joblib
import psutil
import pytest

import toy
from alteron.corpus import workers
from alteron.relations.parsing import parse

pytestmark = pytest.mark.skipif(joblib.cpu_count() < 2, reason="one core starts no worker")

GENERATE = "alteron corpus generate --topic-source data.csv --mr-ids mine --output-dir corpus"
HEAD = """import os, signal, time
from pathlib import Path
from alteron.corpus import Edit

def transform(example, rng):
    Path("pids", str(os.getpid())).write_text(os.environ.get("OPENBLAS_NUM_THREADS", ""))
"""
# Prints the parse of the premise, so that the corpus shows what the relation was given.
PARSE = "' '.join(f'{t.lemma_}/{t.tag_}/{t.pos_}/{t.morph}/{t.dep_}/{t.head.i}/{t.ent_type_}' for t in example.doc)"


@pytest.fixture
def declare(run):
    def write(*lines, keys=""):
        for folder in "mrs", "pids":
            Path(folder).mkdir()
        Path("mrs/registry.yaml").write_text(f"relations:\n  mine: {{implementation: mine.py, {keys}}}\n")
        Path("mrs/mine.py").write_text(HEAD + "".join(f"    {line}\n" for line in lines))

    return write


@pytest.fixture
def small_job_gets_workers(run, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_A_WORKER", 1e-6)
    toy.write_csv("data.csv", [(f"Row {n}", "ab"[n % 2]) for n in range(512)])


def pids():
    return {int(path.name) for path in Path("pids").iterdir()}


def test_workers_make_the_same_corpus_as_one_process(run, declare, small_job_gets_workers, monkeypatch):
    declare("assert example.texts[1] != 'Row 7'", f"return [Edit(0, 0, {PARSE})]", keys="needs_entities: true")
    premises = ["Nancy Wilcox didn't stay in Paris. She left.", "Two dogs are running."]
    rows = [(premises[n % 2], f"Row {n}", ("entailment", "neutral")[n % 2]) for n in range(300)]
    toy.write_csv("nli.csv", [*rows, rows[0]], ("premise", "hypothesis", "label"))
    toy.write_csv("mrs/struck.csv", [("mine", premises[1], "Row 9")], ("mr_id", "source_text", "source_text_pair"))
    Path("tok.py").write_text("def load():\n    return lambda text: text.lower().split()\n")
    line = "alteron corpus generate --nli-source nli.csv --mr-ids mine capitalization --tokenizer-loader tok.py:load"

    spread = run(f"{line} --output-dir spread", 0)
    assert os.getpid() not in pids()
    assert {path.read_text() for path in Path("pids").iterdir()} == {"1"}
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    alone = run(f"{line} --output-dir alone", 0)
    assert os.getpid() in pids()

    assert toy.contents("spread") == toy.contents("alone")
    assert spread.err.replace("spread", "alone") == alone.err
    assert {"read", "error", "struck", "tokenizer"} <= {row["step"] for row in toy.read_csv("spread/rejection_log.csv")}
    fresh = parse([(premise,) for premise in premises], entities=True)
    expected = {eval(PARSE.replace("example.doc", "doc"), {"doc": doc}) + doc.text for (doc,) in fresh}
    assert {row["followup_text"] for row in toy.read_csv("spread/mine.csv")} == expected


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("assert int(example.text[4:]) > 5", "It has failed on 6 texts, and 512 sources allow 5."),
        ("return [Edit(0, 0, os.urandom(8).hex())]", "gave two results"),
        ("os.kill(os.getpid(), signal.SIGTERM)", "A process that was generating pairs died"),
    ],
)
def test_a_fault_in_a_worker_ends_the_run(run, declare, small_job_gets_workers, code, message):
    declare(code, "return [Edit(0, 0, 'So ')]")
    run(GENERATE).failed_with(message)
    assert not any(map(psutil.pid_exists, pids()))
    assert not Path("corpus").exists()


def test_a_script_needs_no_main_guard_and_its_workers_die_with_it(declare, tmp_path):
    declare("time.sleep(100)")
    toy.write_csv("data.csv", [(f"Row {n} " + "long " * 5000, "ab"[n % 2]) for n in range(128)])
    Path("script.py").write_text(
        f"import sys\nfrom alteron import cli\nprint('run', flush=True)\nsys.argv = {GENERATE.split()}\ncli.main()\n"
    )
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, text=True, env=env) as script:
        while script.poll() is None and len(pids()) < 2 and script.pid not in pids():
            time.sleep(0.05)
        script.kill()
        assert len(pids()) == 2
        # The pipe closes only when every process that inherited it has gone.
        assert script.communicate(timeout=60)[0] == "run\n"
    assert not list(tmp_path.glob("alteron-*"))
