"""ONNX, scikit-learn and spaCy models, each against its own library."""

import json
import os
import pickle
import shutil
import string
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import onnx
import pandas as pd
import pytest
import skops.io
import spacy
import torch
import transformers
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from spacy.training import Example
from tokenizers import Tokenizer

import toy
from alteron.models.backends import huggingface, onnx_model, sklearn_model, spacy_model
from alteron.models.recognise import from_text
from tiny import INPUTS, TEXTS, agreeing_reviews, export, save_tiny

REVIEWS, LABELS = map(list, zip(*toy.REVIEWS, strict=True))
SINGLES = [(text,) for text in TEXTS]
PAIRS = [(text, "the novel") for text in TEXTS]
NLI = [
    (f"The {thing} was fine.", f"It was {word}.", label)
    for thing in toy.THINGS
    for word, label in [("good", "entailment"), ("bad", "contradiction"), ("long", "neutral")]
]


def answers(backend, inputs):
    return dict(backend.predict(inputs, None))


def edit_json(path, **changes):
    Path(path).write_text(json.dumps(toy.read_json(path) | changes))


def check_nli(check, model, code=None):
    toy.write_csv("pairs.csv", NLI, ("premise", "hypothesis", "label"))
    return check(code=code, data="pairs.csv", task="nli", baseline=model, candidate=model)


# ONNX


def assert_same_answers(source, file, inputs, max_length=None):
    expected = answers(huggingface.load(str(source), None, max_length, toy.TOPIC), inputs)
    found = answers(onnx_model.load(file, max_length, toy.TOPIC), inputs)
    for texts in inputs:
        assert (found[texts].label, found[texts].truncated) == (expected[texts].label, expected[texts].truncated)
        assert found[texts].score == pytest.approx(expected[texts].score, abs=1e-5)
    assert found[inputs[-1]].truncated


@pytest.fixture(scope="module")
def exported_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("onnx")
    export(save_tiny(root / "torch"), root / "exported")
    return root


@pytest.fixture
def exported(run, exported_once, tmp_path):
    """A tiny model in the folder `torch`, and its export in the folder `exported`."""
    shutil.copytree(exported_once, tmp_path, dirs_exist_ok=True)
    return Path("exported/model.onnx")


def test_a_pytorch_model_passes_against_its_own_export_with_no_label_changed(check, exported):
    toy.write_csv("own.csv", agreeing_reviews("torch"))
    check(code=0, data="own.csv", baseline="torch", candidate=exported)
    rows = [row for row in toy.read_csv("out/regression_report.csv") if row["pass_rate_old"]]
    assert rows
    for row in rows:
        assert float(row["source_accuracy_old"]) == float(row["source_accuracy_new"]) == 1
        assert row["pass_rate_old"] == row["pass_rate_new"]


@pytest.mark.parametrize("inputs", [SINGLES, PAIRS], ids=["singles", "pairs"])
@pytest.mark.parametrize(
    ("file", "changes", "max_length"),
    [
        ("config.json", {}, 8),
        ("config.json", {"pad_token_id": None}, None),
        ("tokenizer_config.json", {"model_max_length": 12, "truncation_side": "left"}, None),
    ],
)
def test_onnx_follows_the_same_settings_as_transformers(exported, inputs, file, changes, max_length):
    for folder in ("torch", "exported"):
        edit_json(f"{folder}/{file}", **changes)
    assert_same_answers("torch", exported, inputs, max_length)


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("Roberta", {"names": INPUTS[:2], "dtype": torch.int32}),
        ("Bert", {"names": INPUTS[:1]}),
        ("Bert", {"dynamic": ()}),
        ("Bert", {"softmax": True}),
    ],
    ids=["int32 and fewer positions", "no mask", "fixed sizes", "a final softmax"],
)
def test_onnx_is_fed_what_its_graph_declares(tmp_path, family, options):
    source = save_tiny(tmp_path / "torch", family)
    assert_same_answers(source, export(source, tmp_path / "exported", **options), SINGLES)


def test_truncation_saved_in_the_tokenizer_is_followed_and_masked_padding_changes_nothing(exported):
    tokenizer = Tokenizer.from_file("exported/tokenizer.json")
    tokenizer.enable_truncation(4)
    tokenizer.enable_padding(length=30, direction="left")
    tokenizer.save("exported/tokenizer.json")
    expected = answers(huggingface.load("torch", None, 4, toy.TOPIC), SINGLES)
    for texts, answer in answers(onnx_model.load(exported, None, toy.TOPIC), SINGLES).items():
        assert answer.agrees_with(expected[texts])
    assert_same_answers("torch", exported, SINGLES, 8)  # model.yaml has the last word


def test_an_export_whose_files_disagree_on_case_is_refused(check, exported):
    edit_json("exported/tokenizer_config.json", do_lower_case=False)
    assert transformers.AutoTokenizer.from_pretrained("exported").tokenize("FILM") != ["film"]
    assert "film" in Tokenizer.from_file("exported/tokenizer.json").encode("FILM").tokens
    check(candidate=exported).failed_with("lowercase true", "do_lower_case false")


def test_an_export_serves_the_tokenizer_check_as_its_source_does(run, exported):
    toy.write_csv("data.csv", toy.REVIEWS[:10])
    line = "alteron corpus generate --topic-source data.csv --mr-ids generic --tokenizer-loader"
    run(f"{line} torch --output-dir expected", 0)
    run(f"{line} {exported} --output-dir corpus", 0)
    assert toy.read_csv("corpus/capitalization.csv") == []
    assert toy.contents("corpus") == toy.contents("expected")
    Path("model.joblib").touch()
    run(f"{line} model.joblib --output-dir corpus").failed_with("It shows no tokenizer")


@pytest.mark.parametrize("name", ["model.onnx", "./model.onnx"])
def test_a_model_yaml_applies_to_its_file_however_it_spells_the_path(exported, name):
    Path("exported/model.yaml").write_text(f"file: {name}\nmax_length: 4\n")
    assert from_text(str(exported)).options.max_length == 4


@pytest.mark.usefixtures("one_process")
def test_a_mapping_of_a_label_that_the_model_lacks_is_named(run, exported):
    toy.write_csv("data.csv", toy.REVIEWS[:10])
    run("alteron corpus generate --topic-source data.csv --mr-ids capitalization --output-dir corpus", 0)
    joblib.dump(fitted(), "model.joblib")
    trained().to_disk("pipeline")
    line = "alteron snapshot baseline --no-search --model-version v1 --corpus-dir corpus --output-dir out --model-dir"
    for model in "torch", "exported", "model.joblib", "pipeline":
        said = run(f"{line} {model} --labels Negative=positive postive=negative", 0).err
        assert "it has no label 'postive', so mapping that changes nothing. It has negative, positive." in said


def test_onnx_without_a_config_answers_with_indices(exported):
    named = answers(onnx_model.load(exported, None, toy.TOPIC), SINGLES[:-1])
    Path("exported/config.json").unlink()
    for texts, answer in answers(onnx_model.load(exported, None, toy.TOPIC), SINGLES[:-1]).items():
        assert ["negative", "positive"][int(answer.label)] == named[texts].label


def test_the_hubs_layout_with_external_weights(exported):
    file = Path("exported/onnx/model.onnx")
    file.parent.mkdir()
    weights = "w" * 130 + ".bin"  # a length that takes two bytes in protobuf
    onnx.save(onnx.load(exported), file, save_as_external_data=True, location=weights)
    exported.unlink()
    assert_same_answers("torch", file, SINGLES)
    names = [path.name for path in onnx_model.files_beside(file)]
    assert names == ["tokenizer.json", "tokenizer_config.json", "config.json", weights]


def test_onnx_needs_neither_torch_nor_transformers(exported):
    script = (
        "import sys, pathlib; sys.modules.update(torch=None, transformers=None, onnx=None)\n"
        "from alteron.models.backends.onnx_model import files_beside, load\n"
        "files_beside(file := pathlib.Path(sys.argv[1]))\n"
        "from alteron.task.tasks import TASKS\n"
        "print(next(load(file, None, TASKS['topic']).predict([('the film',)], None))[1].label)"
    )
    printed = subprocess.run([sys.executable, "-c", script, exported], capture_output=True, text=True, check=True)
    assert printed.stdout.strip() in ("negative", "positive")


def rename_input(file):
    model = onnx.load(file)
    onnx.save(onnx.compose.add_prefix(model, "my_"), file)


def export_again(file, **options):
    shutil.rmtree(file.parent)
    export("torch", file.parent, **options)


def fixed_without_padding(file):
    export_again(file, dynamic=(0,))
    edit_json(file.with_name("config.json"), pad_token_id=None)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.with_name("tokenizer.json").unlink(), "no tokenizer.json beside it"),
        (lambda file: file.with_name("tokenizer.json").write_text("{}"), "not a tokenizer"),
        (lambda file: file.with_name("config.json").write_text("{"), "config.json: not a JSON object"),
        (lambda file: file.write_text("version https://git-lfs"), "ONNX Runtime cannot load it"),
        (lambda file: edit_json(file.with_name("config.json"), id2label=dict(enumerate("abc"))), "gives 2 logits"),
        (
            lambda file: edit_json(file.with_name("config.json"), problem_type="multi_label_classification"),
            "several labels",
        ),
        (rename_input, "takes my_input_ids as tensor(int64)"),
        (lambda file: export_again(file, head=""), "not a row of logits"),
        (fixed_without_padding, "exactly 32 tokens"),
    ],
)
def test_a_broken_export_is_refused(check, exported, damage, message):
    damage(exported)
    check(candidate=exported).failed_with(message)


# scikit-learn


def fitted(classifier=None, **options):
    return make_pipeline(CountVectorizer(**options), classifier or LogisticRegression(C=100)).fit(REVIEWS, LABELS)


SAVERS = {"skops": skops.io.dump, "joblib": joblib.dump, "pkl": lambda it, to: Path(to).write_bytes(pickle.dumps(it))}


@pytest.mark.parametrize("suffix", SAVERS)
def test_a_scikit_learn_file_is_gated_against_another_kind(check, suffix):
    SAVERS[suffix](fitted(), f"uncased.{suffix}")
    SAVERS[suffix](fitted(lowercase=False), f"cased.{suffix}")
    check("--mr-ids capitalization", 0, candidate=f"uncased.{suffix}")
    check("--mr-ids capitalization", 1, candidate=f"cased.{suffix}")


@pytest.mark.usefixtures("one_process")
def test_without_predict_proba_there_is_no_score(check):
    joblib.dump(model := fitted(LinearSVC()), "svm.joblib")
    assert {answer.score for answer in answers(sklearn_model.wrap(model, toy.TOPIC), SINGLES).values()} == {None}
    check("--mr-ids capitalization", 0, candidate="svm.joblib")


def test_the_label_is_predicts_own_under_a_tuned_threshold():
    model = fitted(FixedThresholdClassifier(LogisticRegression(), threshold=0.999))
    [[negative, positive]] = model.predict_proba(["superb"])
    assert positive > negative
    [answer] = answers(sklearn_model.wrap(model, toy.TOPIC), [("superb",)]).values()
    assert (answer.label, answer.score) == ("negative", negative)


@pytest.mark.usefixtures("one_process")
def test_skops_loads_other_types_only_once_they_are_listed(check):
    Path("tree").mkdir()
    skops.io.dump(fitted(preprocessor=string.capwords), "tree/model.skops")
    refused = check(candidate="tree")
    refused.failed_with('trusted_types: ["string.capwords"]')
    Path("tree/model.yaml").write_text(refused.err[refused.err.index("file: ") :])
    check("--mr-ids capitalization", 0, candidate="tree")


def test_an_estimator_fitted_on_one_column_gets_that_column():
    model = make_pipeline(make_column_transformer((CountVectorizer(), "body")), LogisticRegression())
    model.fit(pd.DataFrame({"body": REVIEWS}), LABELS)
    found = answers(sklearn_model.wrap(model, toy.TOPIC), [(text,) for text in REVIEWS])
    assert [found[text,].label for text in REVIEWS] == LABELS


@pytest.mark.usefixtures("one_process")
def test_scikit_learn_gets_nli_pairs_as_two_columns(check):
    table = pd.DataFrame(NLI, columns=["premise", "hypothesis", "label"])
    columns = make_column_transformer((CountVectorizer(), "premise"), (CountVectorizer(), "hypothesis"))
    model = make_pipeline(columns, LogisticRegression()).fit(table[["premise", "hypothesis"]], table["label"])
    joblib.dump(model, "nli.joblib")
    check_nli(check, "nli.joblib", 0)
    assert {float(row["source_accuracy_new"] or 1) for row in toy.read_csv("out/regression_report.csv")} == {1}

    joblib.dump(make_pipeline(CountVectorizer(), LinearSVC()).fit(table["hypothesis"], table["label"]), "one.joblib")
    check_nli(check, "one.joblib").failed_with("columns premise and hypothesis")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: fitted()[-1], "does not take raw text"),
        (lambda: fitted()[0], "CountVectorizer, which has no predict()"),
        (lambda: make_pipeline(CountVectorizer(), LinearSVC()), "not fitted"),
        (
            lambda: make_pipeline(CountVectorizer(), DecisionTreeClassifier()).fit(REVIEWS, np.c_[LABELS, LABELS]),
            "several outputs",
        ),
    ],
)
@pytest.mark.usefixtures("one_process")
def test_an_estimator_that_cannot_classify_text_is_refused(check, make, message):
    joblib.dump(make(), "model.joblib")
    check(candidate="model.joblib").failed_with(message)


def test_a_pickle_of_code_that_is_not_here_says_so(check):
    Path("model.pkl").write_bytes(pickle.dumps(FunctionTransformer(os.fspath), 0).replace(b"fspath", b"my_own"))
    check(candidate="model.pkl").failed_with("refers to code that is not here", "my_own")


@pytest.mark.parametrize("suffix", ["skops", "joblib"])
def test_another_scikit_learn_version_is_warned_of_once(check, monkeypatch, suffix):
    with monkeypatch.context() as patch:
        patch.setattr("sklearn.base.__version__", "1.0.2")
        SAVERS[suffix](fitted(), f"model.{suffix}")
    result = check("--mr-ids capitalization", 0, candidate=f"model.{suffix}")
    assert result.err.count("saved with scikit-learn 1.0.2") == 1


# spaCy


def trained(factory="textcat", labels=("negative", "positive")):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    bag = {"@architectures": "spacy.TextCatBOW.v3", "ngram_size": 1, "no_output_layer": False, "length": 4096}
    nlp.add_pipe(factory, config={"model": bag | {"exclusive_classes": factory == "textcat"}})
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {name: float(name == label) for name in labels}})
        for text, label in toy.REVIEWS
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(5):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_a_spacy_pipeline_is_gated_against_scikit_learn(check):
    (nlp := trained()).to_disk("pipeline")
    found = answers(spacy_model.load(Path("pipeline"), toy.TOPIC), [(text,) for text in REVIEWS])
    for text, label in toy.REVIEWS[:10]:
        assert (found[text,].label, found[text,].score) == (label, pytest.approx(nlp(text).cats[label]))
    joblib.dump(fitted(), "model.joblib")
    check("--mr-ids capitalization", 1, baseline="model.joblib", candidate="pipeline")  # its bag of words is cased
    check("--mr-ids capitalization", 0, baseline="pipeline", candidate="model.joblib")


def with_two_categorisers():
    nlp = trained()
    nlp.add_pipe("textcat_multilabel", source=trained("textcat_multilabel"))
    return nlp


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: spacy.blank("en"), "has no textcat"),
        (lambda: trained("textcat_multilabel", ["positive"]), "fewer than two labels"),
        (lambda: trained("textcat_multilabel"), "several labels"),
        (with_two_categorisers, "several text categorisers"),
    ],
)
@pytest.mark.usefixtures("one_process")
def test_a_spacy_pipeline_that_gives_no_single_label_is_refused(check, make, message):
    make().to_disk("pipeline")
    check(candidate="pipeline").failed_with(message)


@pytest.mark.usefixtures("one_process")
def test_spacy_is_refused_for_nli(check):
    trained().to_disk("pipeline")
    check_nli(check, "pipeline").failed_with("reads one text")


@pytest.mark.parametrize(
    ("model", "module", "extra"),
    [
        ("torch", "transformers", "hf"),
        ("exported/model.onnx", "onnxruntime", "onnx"),
        ("model.joblib", "sklearn", "sklearn"),
        ("model.skops", "skops", "sklearn"),
    ],
)
def test_an_absent_extra_prints_its_install_command(check, exported, monkeypatch, model, module, extra):
    Path("model.joblib").touch()
    Path("model.skops").touch()
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(f"import sys; sys.modules[{module!r}] = None")
    monkeypatch.setenv("PYTHONPATH", "site")
    check(baseline=model).failed_with(f"pip install 'alteron[{extra}]'")
