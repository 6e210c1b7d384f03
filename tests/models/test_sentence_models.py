"""SetFit and sentence-transformers folders, each against its own library."""

import json
import shutil

import joblib
import numpy as np
import pytest
import skops.io
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
from setfit import SetFitHead, SetFitModel
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.svm import LinearSVC

import toy
from alteron.errors import AlteronError
from alteron.models.backends.host import Host
from alteron.models.identity import is_undeclared
from alteron.models.local import _recipe
from alteron.models.recognise import from_text
from alteron.pipeline.init.models import Version
from alteron.task.tasks import TASKS
from tiny import TEXTS, save_tiny

NAMES = ["spam", "ham"]  # not in the order of the alphabet
CLASSES = np.arange(len(TEXTS)) % 2
SINGLES = [(text,) for text in TEXTS]
PAIRS = [(text, "the novel") for text in TEXTS]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("encoder"), head="Model", labels=NAMES)


def modules(encoder):
    return [Transformer(encoder, max_seq_length=12), Pooling(16)]


@pytest.fixture
def body(encoder):
    return SentenceTransformer(modules=modules(encoder))


def save(model, folder):
    model.save(str(folder), create_model_card=False)
    return folder


def loaded(folder):
    host = Host()
    list(host.answer("load", [_recipe(from_text(str(folder)))]))
    return host


def outputs(folder, inputs=SINGLES):
    found = dict(loaded(folder).answer("predict", [inputs, 4, {}]))
    return [found[texts] for texts in inputs]


def assert_answers(folder, labels, probabilities, inputs=SINGLES):
    found = outputs(folder, inputs)
    assert [output.label for output in found] == list(labels)
    assert [output.score for output in found] == pytest.approx(np.asarray(probabilities).max(1), abs=1e-5)


def extras(folder):
    return Version(str(folder), "model", from_text(str(folder)), in_place=False).extras


@pytest.mark.parametrize(
    ("head", "classes", "labels", "normalise"),
    [
        ("sklearn", CLASSES, NAMES, True),
        ("sklearn", CLASSES, None, False),
        ("sklearn", np.array(NAMES)[CLASSES], NAMES, False),
        ("torch", None, NAMES, True),
    ],
)
def test_a_setfit_folder_answers_as_setfit_does(tmp_path, body, head, classes, labels, normalise):
    torch.manual_seed(0)
    made = SetFitHead(16, 2, temperature=0.5) if head == "torch" else LogisticRegression(C=100)
    model = SetFitModel(body, made, labels=labels, normalize_embeddings=normalise)
    if head == "sklearn":
        model.fit(TEXTS, classes.tolist(), num_epochs=1)
    model.save_pretrained(tmp_path)
    expected = map(str, model.predict(TEXTS, as_numpy=True))
    assert_answers(tmp_path, expected, model.predict_proba(TEXTS, as_numpy=True))
    assert extras(tmp_path) == {"setfit"}
    assert is_undeclared(from_text(str(tmp_path)))  # its head is a pickle


def test_a_setfit_folder_gives_the_same_answers_in_its_own_process(run, body):
    model = SetFitModel(body, LogisticRegression(C=100), labels=NAMES)
    model.fit(TEXTS, CLASSES.tolist(), num_epochs=1)
    model.save_pretrained("setfit")
    toy.write_csv("data.csv", zip(TEXTS, np.array(NAMES)[CLASSES], strict=True))
    run("alteron corpus generate --topic-source data.csv --mr-ids capitalization --output-dir corpus", 0)
    flags = "--model-dir setfit --model-version v1 --corpus-dir corpus --output-dir out"
    run(f"alteron snapshot baseline --no-search {flags}", 0)
    texts = {row["input_id"]: row["text"] for row in toy.read_csv("corpus/sources.csv")}
    found = {texts[row["input_id"]].strip(): row["prediction"] for row in toy.read_csv("out/sources.csv")}
    assert [found[text.strip()] for text in TEXTS] == list(model.predict(TEXTS))


def test_a_head_beside_the_body_is_run_and_an_export_of_the_body_is_not(tmp_path, body):
    embeddings = body.encode(TEXTS)
    head = LogisticRegression(C=100).fit(embeddings, np.array(NAMES)[CLASSES])
    skops.io.dump(head, save(body, tmp_path) / "head.skops")
    (tmp_path / "model.onnx").touch()
    assert_answers(tmp_path, head.predict(embeddings), head.predict_proba(embeddings))
    assert extras(tmp_path) == {"sentence-transformers"}
    assert not is_undeclared(from_text(str(tmp_path)))

    other = LinearSVC().fit(embeddings, CLASSES)
    joblib.dump(other, tmp_path / "other.joblib")
    with pytest.raises(AlteronError, match=r"holds head\.skops, other\.joblib"):
        from_text(str(tmp_path))
    (tmp_path / "model.yaml").write_text("file: other.joblib")
    assert [output[:2] for output in outputs(tmp_path)] == [(str(each), None) for each in other.predict(embeddings)]


@pytest.mark.parametrize(("activation", "labels"), [(None, NAMES), (torch.nn.Softmax(-1), ["0", "1", "2"])])
@pytest.mark.filterwarnings("ignore:Implicit dimension")
def test_a_last_dense_layer_is_a_head(tmp_path, body, activation, labels):
    body.append(Dense(16, len(labels), activation_function=activation))
    rows = body.encode(TEXTS, convert_to_tensor=True)
    assert_answers(save(body, tmp_path), [labels[at] for at in rows.argmax(1)], rows if activation else rows.softmax(1))


def test_the_body_shows_its_tokens_its_limit_and_its_vocabulary(tmp_path, body):
    body.append(Dense(16, 2))
    save(body, tmp_path)
    inputs = [("the film",), ("The  FILM",), ("the film " * 4,)]
    lower, upper, longer = outputs(tmp_path, inputs)
    assert lower.tokens == upper.tokens != longer.tokens
    assert not longer.truncated

    (tmp_path / "model.yaml").write_text("max_length: 4")
    lower, _, longer = outputs(tmp_path, inputs)
    assert longer.truncated
    assert longer.agrees_with(lower, 1e-5)
    host = loaded(tmp_path)
    [reader], [lexicon] = host.reader(), host.lexicon()
    assert (reader.limit, list(host.split(inputs[:1]))) == (4, [["[CLS]", "the", "film", "[SEP]"]])
    assert "film" in lexicon.entries
    assert len(lexicon.vectors) == len(lexicon.entries) * 16 * 4


@pytest.mark.parametrize("kind", ["transformers", "sentence-transformers"])
def test_a_cross_encoder_answers_as_it_does_itself(tmp_path, encoder, kind):
    if kind == "transformers":
        model = CrossEncoder(save_tiny(tmp_path / "tiny", labels=NAMES), max_length=12, local_files_only=True)
    else:
        model = CrossEncoder(modules=[*modules(encoder), Dense(16, 2, module_output_name="scores")])
    folder, rows = save(model, tmp_path / "saved"), model.predict(PAIRS, apply_softmax=True)
    assert from_text(str(folder)).local_kind == kind
    assert_answers(folder, [NAMES[at] for at in rows.argmax(1)], rows, PAIRS)


def test_a_classifier_that_was_saved_over_an_embedding_model_stays_with_transformers(tmp_path, body):
    shutil.copytree(save_tiny(tmp_path / "tuned"), save(body, tmp_path / "both"), dirs_exist_ok=True)
    assert outputs(tmp_path / "both") == outputs(tmp_path / "tuned")


@pytest.mark.parametrize("projection", [None, 256])
def test_an_embedding_model_is_told_how_to_get_a_head(tmp_path, body, projection):
    if projection:
        body.append(Dense(16, projection))
    with pytest.raises(AlteronError, match=r"has no head.*head\.skops"):
        loaded(save(body, tmp_path))


@pytest.mark.parametrize("strategy", [OneVsRestClassifier, MultiOutputClassifier, None])
def test_a_multi_label_head_is_refused(tmp_path, body, strategy):
    targets = np.column_stack([CLASSES, 1 - CLASSES])
    head = strategy(LogisticRegression()).fit(body.encode(TEXTS), targets) if strategy else None
    joblib.dump(head or SetFitHead(16, multitarget=True), save(body, tmp_path) / "model_head.pkl")
    with pytest.raises(AlteronError, match="several labels"):
        loaded(tmp_path)


@pytest.mark.parametrize("strategy", [OneVsRestClassifier, MultiOutputClassifier, ClassifierChain, None])
def test_a_multi_label_setfit_folder_gives_the_labels_that_setfit_does(tmp_path, body, strategy):
    names, numbers = [*NAMES, "urgent"], np.arange(len(TEXTS))
    torch.manual_seed(0)
    head = strategy(LogisticRegression(C=100)) if strategy else SetFitHead(16, 3, multitarget=True)
    model = SetFitModel(body, head, multi_target_strategy="one-vs-rest", labels=names)
    if strategy:
        model.fit(TEXTS, np.column_stack([numbers % 2, numbers % 3 == 0, numbers < 3]).tolist(), num_epochs=1)
    model.save_pretrained(tmp_path)
    scores = model.predict_proba(TEXTS, as_numpy=True)
    scores = scores[..., 1] if scores.ndim == 3 else scores
    threshold = float(np.sort(scores[:, 0])[:2].mean())
    for settings, flags in (
        ("", model.predict(TEXTS, as_numpy=True)),
        (f"thresholds: {threshold:.9f}", scores >= threshold),
    ):
        (tmp_path / "model.yaml").write_text(settings)
        host = Host()
        list(host.answer("load", [_recipe(from_text(str(tmp_path)).for_task(TASKS["multilabel"]))]))
        found = dict(host.answer("predict", [SINGLES, 4, {}]))
        expected = [sorted(name for name, flag in zip(names, row, strict=True) if flag) for row in flags]
        assert [json.loads(found[texts].label) for texts in SINGLES] == expected
        assert any(expected)


def test_pairs_are_refused_by_an_embedding_of_one_text(tmp_path, body):
    body.append(Dense(16, 2))
    with pytest.raises(AlteronError, match="the task has two"):
        outputs(save(body, tmp_path), PAIRS)


def test_a_cross_encoder_with_one_output_gives_its_logit_as_a_score(tmp_path):
    encoder = CrossEncoder(
        save_tiny(tmp_path / "tiny", labels=["score"]), prompts={"ask": "the "}, default_prompt_name="ask"
    )
    encoder.save_pretrained(str(tmp_path / "model"))
    pairs, host = [("the film", "was superb"), ("the hotel", "was boring")], Host()
    list(host.answer("load", [_recipe(from_text(str(tmp_path / "model")).for_task(TASKS["score"]))]))
    found = dict(host.answer("predict", [pairs, 4, {}]))
    expected = encoder.predict(pairs, activation_fn=torch.nn.Identity())
    assert [float(found[pair].label) for pair in pairs] == pytest.approx(expected.tolist(), abs=1e-4)
