import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import toy
from alteron.corpus.store import read_corpus
from alteron.sources.source import Source
from alteron.storage.tables import read_table, write_table

DEMO = toy.ROOT / "data" / "sources" / "reviews.csv"
NLI = toy.VARIED_PAIRS
GENERATE = "alteron corpus generate --sa-source reviews.csv --output-dir corpus"


@pytest.fixture
def reviews(run):
    return toy.write_csv("reviews.csv", toy.REVIEWS[:20])


def test_generations_are_byte_identical_whatever_the_hash_seed(run):
    toy.write_csv("sa.csv", [*toy.VARIED, *toy.REVIEWS[::9]])
    toy.write_csv("nli.csv", NLI, ("premise", "hypothesis", "label"))
    line = "corpus generate --mr-ids all --{task}-source {task}.csv --output-dir {folder}/{task}"
    there = [line.format(task=task, folder="there").split() for task in ("sa", "nli")]
    script = "from alteron.lean import allow_lean_imports\nallow_lean_imports()\n"
    script += f"from alteron.cli import app\nfor words in {there}: app(words, standalone_mode=False)"
    another_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": another_seed}, check=True)
    for task in "sa", "nli":
        run(f"alteron {line.format(task=task, folder='here')}", 0)
        assert [mr for mr, info in read_corpus(Path("here", task)).manifest.relations.items() if not info.n_pairs] == []
    assert toy.contents("here") == toy.contents("there")


def test_texts_can_be_edited_by_a_command_that_has_used_scipy(reviews):
    script = "import scipy.special\nfrom alteron.cli import main\nmain()"
    line = f"corpus generate --sa-source {reviews} --mr-ids keyboard-typo --output-dir corpus"  # which imports NLTK
    subprocess.run([sys.executable, "-c", script, *line.split()], check=True)
    assert len(toy.read_csv("corpus/keyboard-typo.csv")) == 20


@pytest.mark.parametrize("has_own_code", [False, True])
def test_a_command_loads_no_large_library_to_edit_texts_unless_the_project_has_code(reviews, has_own_code):
    if has_own_code:
        Path("mrs").mkdir()
        Path("mrs/registry.yaml").write_text("relations: {mine: {implementation: mine.py}}")
    script = "import atexit, sys\natexit.register(lambda: print(*sys.modules))\nfrom alteron.cli import main\nmain()"
    line = f"corpus generate --sa-source {reviews} --mr-ids negation keyboard-typo --output-dir corpus"
    done = subprocess.run([sys.executable, "-c", script, *line.split()], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert {"spacy", "nltk"} <= loaded
    assert loaded & {"torch", "sklearn"} == ({"torch", "sklearn"} if has_own_code else set())


def test_every_source_is_in_a_relations_pairs_or_in_the_rejection_log(run):
    run(f"alteron corpus generate --sa-source {DEMO} --mr-ids paper --output-dir corpus", 0)
    ids = {row["input_id"] for row in toy.read_csv("corpus/sources.csv")}
    log = toy.read_csv("corpus/rejection_log.csv")
    manifest = toy.read_json("corpus/corpus_manifest.json")
    assert (len(ids), len(manifest["relations"])) == (300, 7)
    assert all(row["reason"] for row in log)
    for mr_id, info in manifest["relations"].items():
        pairs = toy.read_csv(f"corpus/{mr_id}.csv")
        paired = {row["input_id"] for row in pairs}
        assert paired | {row["input_id"] for row in log if row["mr_id"] == mr_id} == ids
        assert info["n_skipped"] == len(ids - paired)
        samples = toy.read_csv(f"corpus/samples/{mr_id}.csv")
        assert [row["followup_text"] for row in samples] == [row["followup_text"] for row in pairs[:25]]
    files = toy.contents("corpus")
    del files["corpus_manifest.json"]
    assert manifest["files"] == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def test_spacy_parses_each_distinct_text_once(run, monkeypatch):
    from spacy.language import Language

    parsed, make_doc = [], Language.make_doc
    monkeypatch.setattr(Language, "make_doc", lambda nlp, text: parsed.append(text) or make_doc(nlp, text))
    toy.write_csv("nli.csv", NLI, ("premise", "hypothesis", "label"))
    run("alteron corpus generate --nli-source nli.csv --output-dir corpus", 0)
    assert sorted(parsed) == sorted({text for row in NLI for text in row[:2]})
    assert list(toy.read_csv("corpus/capitalization.csv")[0])[:9] == [
        *("mr_id", "input_id", "source_text", "source_label", "followup_text", "expected_output_relation", "variant"),
        *("source_text_pair", "followup_text_pair"),
    ]


def test_a_new_row_or_relation_changes_no_other_pair(run, reviews):
    run(f"{GENERATE} --mr-ids keyboard-typo", 0)
    before = toy.read_csv("corpus/keyboard-typo.csv")
    toy.write_csv(reviews, [("Something else entirely.", "negative"), *reversed(toy.REVIEWS[:20])])
    run(f"{GENERATE} --mr-ids space-injection keyboard-typo", 0)
    after = toy.read_csv("corpus/keyboard-typo.csv")
    assert [row for row in after if row["source_text"] != "Something else entirely."] == before
    run(f"{GENERATE} --mr-ids keyboard-typo --seed 7", 0)
    assert toy.read_csv("corpus/keyboard-typo.csv") != after


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mr-ids capitalisation", "unknown relation 'capitalisation'. Did you mean 'capitalization'?"),
        ("--mr-ids hypothesis-negation", "is for nli, not sentiment"),
        ("--mr-ids nli", "No relation in nli is for the sentiment task"),
        ("--topic-source reviews.csv", "exactly one of"),
    ],
)
def test_a_bad_selection_exits_2(run, reviews, flags, message):
    run(f"{GENERATE} {flags}").failed_with(message)


def test_the_tokenizer_check_drops_pairs_that_it_cannot_tell_apart(run, reviews):
    Path("tok.py").write_text("def load():\n    return lambda text: text.lower().split()\n")
    run(f"{GENERATE} --mr-ids generic --tokenizer-loader tok.py:load", 0)
    assert toy.read_csv("corpus/capitalization.csv") == []
    assert len(toy.read_csv("corpus/space-injection.csv")) == 20
    assert [row["step"] for row in toy.read_csv("corpus/rejection_log.csv")] == ["tokenizer"] * 40


def test_writing_again_removes_our_outdated_files_and_keeps_the_users(run, reviews):
    run(f"{GENERATE} --mr-ids generic", 0)
    Path("corpus/notes.csv").write_text("mine")
    run(f"{GENERATE} --mr-ids capitalization", 0)
    assert set(toy.contents("corpus")) == {
        *("corpus_manifest.json", "sources.csv", "rejection_log.csv"),
        *("capitalization.csv", "samples/capitalization.csv", "notes.csv"),
    }
    Path("corpus/keyboard-typo.csv").write_text("mine")
    run(f"{GENERATE} --mr-ids generic").failed_with("keyboard-typo.csv: would be overwritten")


def test_a_users_file_is_never_overwritten(run):
    mine = toy.write_csv("data/sources.csv", toy.REVIEWS).read_bytes()
    run("alteron corpus generate --topic-source data/sources.csv --output-dir data").failed_with("would be overwritten")
    assert toy.contents("data") == {"sources.csv": mine}


@given(text=st.text(min_size=1))
@example(text="=SUM(A1)")
@example(text="'=quoted")
@example(text="-\r\n@")
def test_text_is_no_formula_in_a_spreadsheet_and_reads_back_unchanged(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    write_table(path, Source, [Source("1", "set", "label", text)])
    assert toy.read_csv(path)[0]["text"][0] not in "=+-@\t\r"
    assert read_table(path, Source) == [Source("1", "set", "label", text)]
