"""The loader interface."""

from itertools import pairwise
from pathlib import Path

import pytest

import toy

SNAPSHOT = "alteron snapshot create --no-search --model-version v2 --corpus-dir corpus --output-dir snap"
RULE = "def positive(text):\n    return any(word in text.lower() for word in %r)\n" % toy.GOOD  # noqa: UP031
AS_LABEL = "[{'label': 'Positive' if positive(t) else 'Negative', 'score': 0.87654321} for t in texts]"
AS_MAPPING = "[{'negative': 0.5, 'positive': 0.87654321} if positive(t) else {'negative': 0.87654321} for t in texts]"


@pytest.fixture
def corpus(run, inputs):
    toy.write_csv("few.csv", toy.REVIEWS[:10])
    run("alteron corpus generate --sa-source few.csv --mr-ids capitalization --output-dir corpus", 0)


def predictions():
    return {(row["source_label"], row["prediction"], row["score"]) for row in toy.read_csv("snap/sources.csv")}


@pytest.mark.parametrize(
    "code",
    [
        f"def load():\n    return lambda texts: {AS_LABEL}",
        f"def load():\n    return lambda texts: {AS_MAPPING}",
        f"def load():\n    return (lambda texts: iter({AS_LABEL})), None",
        f"class Model:\n    def predict_many(self, texts):\n        return {AS_LABEL}\ndef load():\n    return Model()",
        f"def load(model_version, other=1):\n    assert model_version == 'v2'\n    return lambda texts: {AS_LABEL}",
        f"def load(*, model_dir):\n    assert (model_dir / 'model.yaml').exists()\n    return lambda texts: {AS_LABEL}",
        f"def load(**given):\n    assert len(given) == 2\n    return lambda texts: {AS_LABEL}",
    ],
)
@pytest.mark.parametrize("loader", ["mine.py:load", "mine:load"])
def test_every_form_of_loader_gives_the_same_snapshot(run, corpus, code, loader):
    Path("mine.py").write_text(RULE + code)
    run(f"{SNAPSHOT} --model-dir new --model-loader {loader}", 0)
    assert predictions() == {("positive", "positive", "0.8765"), ("negative", "negative", "0.8765")}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def laod(): ...", "unknown function 'load'. Did you mean 'laod'?"),
        ("def load(model_dir): ...", "needs the argument 'model_dir'. Give the model's folder too."),
        ("def load(path): ...", "It may take model_dir and model_version."),
        ("def load(): return 3", "3 is not a model."),
        ("def load(): return len(1)", "it raised TypeError"),
        ("import no_such_package", "No module named 'no_such_package'"),
        ("def load(:", "SyntaxError"),
    ],
)
def test_a_bad_loader_exits_2_with_the_cause(run, corpus, code, message):
    Path("mine.py").write_text(code)
    run(f"{SNAPSHOT} --model-loader mine.py:load").failed_with("Model v2", message)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("old/v9", "old/v9: no such model"),
        ("./missing", "no such model"),
        ("gone.py:load", "gone.py: the loader's file does not exist"),
        ("old/loader.py", "Add its function, as in old/loader.py:load"),
        (".", "no model here"),
    ],
)
def test_a_model_that_is_not_there_is_named_before_any_work(check, model, message):
    check(candidate=model).failed_with(message)
    assert not Path("out").exists()


def test_each_distinct_input_is_run_once_in_batches_of_like_length(run, ci):
    toy.write_model("new", predict="[print(text, file=open('log', 'a')) or answer(text) for text in texts]")
    run(f"{SNAPSHOT} --model-dir new", 0)
    seen = Path("log").read_text().splitlines()[3 * 32 :]  # after the probe's three runs
    files = [toy.read_csv(f"corpus/{mr_id}.csv") for mr_id in ("capitalization", "space-injection", "keyboard-typo")]
    assert sorted(seen) == sorted(
        {row[key] for rows in files for row in rows for key in ("source_text", "followup_text")}
    )
    batches = [list(map(len, seen[start : start + 32])) for start in range(0, len(seen), 32)]
    assert all(min(earlier) >= max(later) for earlier, later in pairwise(batches))


def test_nli_loaders_get_a_premise_and_a_hypothesis(run):
    rows = [("A dog runs.", "A dog runs.", "entailment"), ("A dog runs.", "Nothing moves.", "contradiction")]
    toy.write_csv("nli.csv", rows, ("premise", "hypothesis", "label"))
    toy.write_model(
        "new", predict="[{'entailment' if t['premise'] == t['hypothesis'] else 'neutral': 1} for t in texts]"
    )
    run("alteron corpus generate --nli-source nli.csv --mr-ids capitalization --output-dir corpus", 0)
    run(f"{SNAPSHOT} --model-dir new", 0)
    assert predictions() == {("entailment", "entailment", "1.0"), ("contradiction", "neutral", "1.0")}


def test_model_yaml_maps_labels(ci):
    predict = "[{'label': int(answer(t)['label'] == 'POSITIVE'), 'score': 0.9} for t in texts]"
    toy.write_model("new", predict=predict, settings="labels: {0: Negative, 1: Positive}\n")
    ci("", 0)


@pytest.mark.parametrize(
    ("file", "statement"),
    [
        ("helper.py", "import helper"),
        ("lib/helper.py", "from lib import helper"),
        ("code/helper.py", "import sys; sys.path.insert(0, __file__.replace('loader.py', 'code')); import helper"),
    ],
)
def test_two_versions_do_not_share_a_module_of_the_same_name(check, file, statement):
    for folder, prepare in ("old", toy.ROBUST), ("new", toy.CASE_SENSITIVE):
        toy.write_model(folder, prepare="helper.prepare(text)")
        toy.edit(Path(folder, "loader.py"), "GOOD =", f"{statement}\nGOOD =")
        Path(folder, file).parent.mkdir(exist_ok=True)
        Path(folder, file).write_text(f"def prepare(text):\n    return {prepare}\n")
    check("", 1)


def test_a_candidate_cannot_change_the_baselines_state(check, monkeypatch):
    monkeypatch.setenv("CASED", "")
    for folder in "old", "new":
        toy.write_model(folder, prepare=f"text if __import__('os').environ['CASED'] else {toy.ROBUST}")
    toy.edit("new/loader.py", "GOOD =", "__import__('os').environ['CASED'] = '1'\nGOOD =")
    assert "capitalization (1.000 to" in check(code=1).out


def test_a_tokenizer_may_return_a_mapping(check):
    for folder in "old", "new":
        toy.write_model(folder, predict="[answer(text) for text in texts], lambda text: {'ids': text.lower().split()}")
    check("", 0)
    statuses = {row["mr_id"]: row["status"] for row in toy.read_csv("out/regression_report.csv")}
    assert (statuses["space-injection"], statuses["capitalization"]) == ("passed", "not-applicable")


def uncased(folder, prepare=toy.ROBUST):
    toy.write_model(folder, prepare, predict="[answer(text) for text in texts], lambda text: text.lower().split()")


@pytest.mark.parametrize(
    ("candidate", "code", "status"),
    [
        (uncased, 0, "not-applicable"),
        (lambda folder: toy.write_model(folder, toy.CASE_SENSITIVE), 1, "blocked"),
        pytest.param(
            lambda folder: uncased(folder, toy.CASE_SENSITIVE), 1, "blocked", id="sees more than its tokenizer"
        ),
    ],
)
def test_a_pair_is_not_applicable_only_if_both_versions_are_blind_to_it(check, candidate, code, status):
    uncased("old")
    candidate("new")
    check("", code)
    assert {row["mr_id"]: row["status"] for row in toy.read_csv("out/regression_report.csv")}[
        "capitalization"
    ] == status
