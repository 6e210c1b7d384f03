"""MLflow models, from a real registry in SQLite and from folders of each flavour."""

import json
import os
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy
import transformers
import yaml
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

import toy
from alteron.errors import AlteronError
from alteron.models.backends.host import Host
from alteron.models.identity import fingerprint, is_undeclared
from alteron.models.local import _recipe
from alteron.models.recognise import from_text
from alteron.task.tasks import TASKS
from tiny import TEXTS, save_tiny

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"  # it starts on import
import mlflow
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema, TensorSpec

REVIEWS, LABELS = map(list, zip(*toy.REVIEWS, strict=True))
TWO = [("good",), ("bad",)]


def fitted(**options):
    return make_pipeline(CountVectorizer(**options), LogisticRegression()).fit(REVIEWS, LABELS)


def answers(model, inputs):
    """The label and the score of each input, from a model that is loaded in this process."""
    host = Host()
    list(
        host.answer("load", [_recipe(from_text(str(model)).for_task(TASKS["nli" if len(inputs[0]) == 2 else "topic"]))])
    )
    found = dict(host.answer("predict", [inputs, None, {}]))
    return [found[texts][:2] for texts in inputs]


def save_pyfunc(folder, predict, inputs=None, **options):
    class Model(mlflow.pyfunc.PythonModel):
        def predict(self, context, model_input, params=None):
            return predict(model_input)

    signature = ModelSignature(Schema(inputs)) if inputs else False
    options = {"pip_requirements": []} | options
    mlflow.pyfunc.save_model(folder, python_model=Model(), signature=signature, **options)
    return folder


pytestmark = pytest.mark.filterwarnings("ignore:.*input example")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A store whose model `reviews` has a sound version 1, and a version 2 that forgot to lower-case."""
    folder = tmp_path_factory.mktemp("mlflow")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{folder}/store.db")
        for model in fitted(), fitted(lowercase=False):
            with mlflow.start_run():
                mlflow.sklearn.log_model(model, name="model", registered_model_name="reviews", pip_requirements=[])
                mlflow.log_text("", "notes/empty.txt")
    return folder / "store.db"


@pytest.fixture
def client(store, run, tmp_path_factory, monkeypatch):
    """The client of a copy of that store, to which MLFLOW_TRACKING_URI points."""
    copy = shutil.copy(store, tmp_path_factory.mktemp("store"))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{copy}")
    client = mlflow.MlflowClient()
    client.set_registered_model_alias("reviews", "champion", "1")
    return client


# The registry


def test_two_registered_versions_are_gated_under_their_numbers(client, check):
    client.set_registered_model_alias("reviews", "challenger", "2")
    before = set(Path().iterdir())
    result = check(baseline="models:/reviews@champion", candidate="models:/reviews@challenger", code=1)
    assert "reviews-1" in result.out
    assert "reviews-2" in result.out
    assert set(Path().iterdir()) - before == {Path("out")}


def test_a_moved_alias_gives_the_new_version(client):
    first = from_text("models:/reviews@champion")
    assert from_text("models:/reviews/1").folder == first.folder
    client.set_registered_model_alias("reviews", "champion", "2")
    second = from_text("models:/reviews@champion")
    assert (first.version, second.version) == ("reviews-1", "reviews-2")
    assert fingerprint(first, None) != fingerprint(second, None)
    assert fingerprint(second, None) == fingerprint(from_text("models:/reviews/latest"), None)


def test_a_version_whose_files_were_replaced_is_not_served_from_an_earlier_download(client):
    source = save_pyfunc(Path("source").absolute(), lambda texts: ["old"] * len(texts))
    client.create_model_version("reviews", source.as_uri())
    assert answers("models:/reviews/3", TWO) == [("old", None)] * 2
    shutil.rmtree(source)
    save_pyfunc(source, lambda texts: ["new"] * len(texts))
    assert answers("models:/reviews/3", TWO) == [("new", None)] * 2


def test_a_damaged_download_is_replaced(client):
    spec = from_text("models:/reviews/1")
    whole = fingerprint(spec, None)
    (spec.folder / "MLmodel").write_text("")
    assert fingerprint(from_text("models:/reviews/1"), None) == whole


def test_a_run_and_a_logged_model_give_the_files_that_were_registered(client):
    version, registered = client.get_model_version("reviews", "2"), from_text("models:/reviews/2")
    spec = from_text(f"runs:/{version.run_id}/model")
    assert (spec.version, spec.folder) == (f"model-{version.run_id[:8]}", registered.folder)
    assert from_text(version.source).folder == registered.folder
    with pytest.raises(AlteronError, match="holds no MLmodel file"):
        from_text(f"runs:/{version.run_id}/notes")


def test_a_registry_alone_is_enough_and_no_store_is_created(client, monkeypatch):
    monkeypatch.setenv("MLFLOW_REGISTRY_URI", os.environ["MLFLOW_TRACKING_URI"])
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    assert from_text("models:/reviews@champion").version == "reviews-1"
    assert not list(Path().iterdir())
    assert "MLFLOW_TRACKING_URI" not in os.environ


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("models:/reviews@nobody", "alias nobody not found"),
        ("models:/reviews/9", "version=9"),
        ("models:/other/1", "name=other"),
        ("runs:/abc/model", "id=abc not found"),
    ],
)
def test_what_the_store_lacks_is_named(client, check, uri, cause):
    check(candidate=uri).failed_with(uri, cause, "Check the name")


@pytest.mark.parametrize("address", [None, "sqlite:///typo/mlflow.db", "mlruns"])
def test_a_missing_store_is_not_created(check, monkeypatch, address):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    if address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
    before = set(Path().iterdir())
    check(candidate="models:/reviews/1").failed_with("no MLflow store", "Set MLFLOW_TRACKING_URI")
    assert set(Path().iterdir()) - before <= {Path("out")}


def test_a_server_that_refuses_is_quoted_without_the_credentials(check, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.end_headers()
            message = "zq8xw7kv and jj4kk9pp have expired"
            self.wfile.write(json.dumps({"error_code": "UNAUTHENTICATED", "message": message}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://ada:zq8xw7kv@127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", "jj4kk9pp")
        result = check(candidate="models:/reviews@champion")
        server.shutdown()
    result.failed_with("have expired", f"http://127.0.0.1:{server.server_port}")
    assert "zq8x" not in result.err
    assert "jj4k" not in result.err


def test_a_missing_extra_is_named(check, monkeypatch):
    monkeypatch.setitem(sys.modules, "mlflow", None)
    check(candidate="models:/reviews/1").failed_with("pip install 'alteron[mlflow]'")


def test_init_copies_the_versions_and_installs_their_extras(client, run, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc-site")))
    toy.write_csv("reviews.csv", toy.REVIEWS)
    save_pyfunc(Path("wrapped"), list, pip_requirements=["sentence-transformers==6.0.0"])
    models = "--baseline models:/reviews@champion --candidate wrapped"
    run(f"alteron init reviews.csv --task topic {models} --mr-ids {toy.QUICK}", 0)
    assert toy.contents(Path("models/reviews-1")) == toy.contents(from_text("models:/reviews/1").folder)
    workflow = yaml.safe_load(Path(".github/workflows/alteron.yml").read_text())
    assert workflow["env"]["ALTERON_EXTRAS"] == "mlflow,sentence-transformers,sklearn"


# Flavours


@pytest.mark.parametrize(("form", "is_cached"), [("skops", True), ("cloudpickle", False)])
def test_scikit_learn_gives_its_probabilities(tmp_path, form, is_cached):
    model = fitted()
    mlflow.sklearn.save_model(model, tmp_path, serialization_format=form, pip_requirements=[])
    expected = zip(model.predict(TEXTS), model.predict_proba(TEXTS).max(1), strict=True)
    assert answers(tmp_path, [(text,) for text in TEXTS]) == [(label, pytest.approx(p)) for label, p in expected]
    assert is_undeclared(from_text(str(tmp_path))) != is_cached


def test_spacy_gives_its_scores(tmp_path):
    nlp = spacy.blank("en")
    categoriser = nlp.add_pipe("textcat")
    for label in "negative", "positive":
        categoriser.add_label(label)
    nlp.initialize()
    mlflow.spacy.save_model(nlp, tmp_path, pip_requirements=[])
    label, score = max(nlp("good").cats.items(), key=lambda item: item[1])
    assert answers(tmp_path, [("good",)]) == [(label, pytest.approx(score))]


def test_transformers_answers_as_pyfunc_does_with_the_saved_settings(tmp_path):
    pipeline = transformers.pipeline("text-classification", save_tiny(tmp_path / "tiny"))
    signature = ModelSignature(Schema([ColSpec("string")]), params=ParamSchema([ParamSpec("max_length", "long", 5)]))
    settings = {"model_config": {"truncation": True, "max_length": 20}, "signature": signature}
    mlflow.transformers.save_model(pipeline, tmp_path / "saved", pip_requirements=[], **settings)
    served = mlflow.pyfunc.load_model(str(tmp_path / "saved")).predict(TEXTS)
    expected = [(row.label, pytest.approx(row.score, abs=1e-5)) for row in served.itertuples()]
    assert answers(tmp_path / "saved", [(text,) for text in TEXTS]) == expected


def test_bundled_code_is_imported_and_missing_code_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "shouting.py").write_text(
        "class Model:\n    def predict(self, texts):\n        return [text.upper() for text in texts]\n\n"
        "def _load_pyfunc(path):\n    return Model()\n"
    )
    options = {"loader_module": "shouting", "pip_requirements": []}
    mlflow.pyfunc.save_model(tmp_path / "without", **options)
    mlflow.pyfunc.save_model(tmp_path / "with", code_paths=[str(tmp_path / "shouting.py")], **options)
    with pytest.raises(AlteronError, match=r"needs the module shouting.*code_paths"):
        answers(tmp_path / "without", TWO)
    assert answers(tmp_path / "with", TWO) == [("GOOD", None), ("BAD", None)]
    assert is_undeclared(from_text(str(tmp_path / "with")))


def columns(*names):
    return [ColSpec("string", name) for name in names]


@pytest.mark.parametrize(
    ("schema", "predict", "texts"),
    [
        (None, lambda texts: [text + "b" for text in texts], ("a",)),
        (None, lambda table: table.premise + table.hypothesis, ("a", "b")),
        (columns(None), lambda table: table.iloc[:, 0] + "b", ("a",)),
        (columns("body"), lambda table: table.body + "b", ("a",)),
        ([*columns("body"), ColSpec("long", "id", required=False)], lambda table: table.body + "b", ("a",)),
        (columns("hypothesis", "premise"), lambda table: table.premise + table.hypothesis, ("a", "b")),
        (columns("second", "first"), lambda table: table.second + table["first"], ("a", "b")),
        ([TensorSpec(np.dtype(str), [-1])], lambda array: np.char.add(array, "b"), ("a",)),
    ],
)
def test_a_pyfunc_gets_what_its_signature_asks_for(tmp_path, schema, predict, texts):
    assert answers(save_pyfunc(tmp_path, predict, schema), [texts]) == [("ab", None)]


def test_a_pyfunc_with_a_type_hint_gets_its_list(tmp_path):
    class Hinted(mlflow.pyfunc.PythonModel):
        def predict(self, model_input: list[str], params=None):
            return [text.upper() for text in model_input]

    mlflow.pyfunc.save_model(tmp_path, python_model=Hinted(), pip_requirements=[])
    assert answers(tmp_path, TWO) == [("GOOD", None), ("BAD", None)]


SCORED, UNSCORED = [("1", 0.75), ("0", 0.5)], [("1", None), ("0", None)]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (np.array([[1], [0]]), UNSCORED),
        (pd.DataFrame({"is_spam": [1, 0]}), UNSCORED),
        ({"predictions": ["1", "0"]}, UNSCORED),
        (pd.DataFrame({"id": [7, 8], "Prediction": [1, 0], "confidence": [0.75, 0.5]}), SCORED),
        (np.array([[0.25, 0.75], [0.5, 0.5]]), SCORED),
        ([("1", 0.75), ("0", 0.5)], SCORED),
        ([[{"label": "0", "score": 0.25}, {"label": "1", "score": 0.75}], [{"label": "0", "score": 0.5}]], SCORED),
    ],
)
def test_the_usual_results_of_a_pyfunc_are_read(tmp_path, result, expected):
    assert answers(save_pyfunc(tmp_path, lambda _: result), TWO) == expected


@pytest.mark.parametrize(
    ("schema", "predict", "message"),
    [
        (None, lambda table: table["text"], "no signature, so it was given a list"),
        (columns("subject", "body"), list, "asks for subject, body, and the task gives 1 text"),
        (None, lambda _: pd.DataFrame({"is_spam": [1, 0], "p": [0.9, 0.2]}), "has no `label`"),
        (None, lambda _: {"label": "spam"}, "a row per input"),
    ],
)
def test_a_pyfunc_that_cannot_be_read_is_refused(tmp_path, schema, predict, message):
    with pytest.raises(AlteronError, match=message):
        answers(save_pyfunc(tmp_path, predict, schema), TWO)


# Labels, numbers and entities

ENTITY = {"start": 0, "end": 3, "label": "PER"}


def task_answers(folder, task, inputs=TWO):
    host = Host()
    list(host.answer("load", [_recipe(from_text(str(folder)).for_task(TASKS[task]))]))
    found = dict(host.answer("predict", [inputs, None, {}]))
    return [found[texts].label for texts in inputs]


@pytest.mark.parametrize(
    ("task", "result", "expected"),
    [
        ("multilabel", [["b", "a"], []], ['["a","b"]', "[]"]),
        ("multilabel", pd.DataFrame({"a": [0.9, 0.2], "b": [0.6, 0.1]}), ['["a","b"]', "[]"]),
        ("multilabel", pd.DataFrame({"labels": [["a"], []]}), ['["a"]', "[]"]),
        ("multilabel", [{"a": 0.9}, {"a": 0.2}], ['["a"]', "[]"]),
        ("multilabel", np.array([[0.9, 0.2], [0.1, 0.7]]), ['["0"]', '["1"]']),
        ("multilabel", np.array([[1, 0, 1], [0, 0, 0]]), ['["0","2"]', "[]"]),
        ("multilabel", [[0, 1], [2]], ['["0","1"]', '["2"]']),
        ("score", np.array([[1.5], [-2]]), ["1.5", "-2.0"]),
        ("score", pd.DataFrame({"prediction": [1.5, -2]}), ["1.5", "-2.0"]),
        ("entities", [[ENTITY], []], ['[[0,3,"per"]]', "[]"]),
        ("entities", pd.DataFrame({"entities": [[ENTITY], []]}), ['[[0,3,"per"]]', "[]"]),
    ],
)
def test_a_pyfunc_gives_labels_numbers_and_entities(tmp_path, task, result, expected):
    assert task_answers(save_pyfunc(tmp_path / "model", lambda texts: result), task) == expected


def test_scikit_learn_gives_labels_and_numbers(tmp_path):
    is_good = np.array(LABELS) == "positive"
    tagger = make_pipeline(CountVectorizer(), OneVsRestClassifier(LogisticRegression()))
    rater = make_pipeline(CountVectorizer(), Ridge()).fit(REVIEWS, is_good)
    for name, model in ("tagger", tagger.fit(REVIEWS, np.column_stack([~is_good, is_good]))), ("rater", rater):
        mlflow.sklearn.save_model(model, tmp_path / name, pip_requirements=[])
    inputs = [(text,) for text in REVIEWS]
    assert task_answers(tmp_path / "tagger", "multilabel", inputs) == [f'["{int(each)}"]' for each in is_good]
    numbers = list(map(float, task_answers(tmp_path / "rater", "score", inputs)))
    assert numbers == pytest.approx(rater.predict(REVIEWS), abs=1e-6)


def test_a_transformers_tagger_gives_its_pipelines_entities(tmp_path):
    folder = save_tiny(tmp_path / "tiny", head="ForTokenClassification", labels=["O", "B-PER", "I-PER"])
    pipeline = transformers.pipeline("token-classification", folder, aggregation_strategy="first")
    config = {"aggregation_strategy": "first"}
    mlflow.transformers.save_model(pipeline, tmp_path / "model", model_config=config, pip_requirements=[])
    texts = REVIEWS[:5]
    expected = [[[each["start"], each["end"], "per"] for each in found] for found in pipeline(texts)]
    assert list(map(json.loads, task_answers(tmp_path / "model", "entities", [(text,) for text in texts]))) == expected
    assert any(expected)
