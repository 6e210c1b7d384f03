"""The tuned path against plain PyTorch."""

import pytest
import torch
import transformers

import toy
from alteron.models.backends import tuned
from alteron.models.backends.backend import NOTICES
from alteron.models.backends.loader import as_backend
from tiny import TEXTS, save_tiny

FAMILIES = ["Bert", "Camembert", "DistilBert", "Electra", "Roberta", "XLMRoberta"]
PAIRS = [(text, thing) for text in TEXTS[:-1] for thing in toy.THINGS[:2]]


def load(folder, family="Bert"):
    save_tiny(folder, family, layers=3)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    for name, weight in model.named_parameters():
        if name.endswith("bias"):  # they start at zero, where leaving one out would not show
            weight.data.normal_(std=0.3)
    return model, transformers.AutoTokenizer.from_pretrained(folder)


def assert_as_plain(model, tokenizer):
    found = dict(as_backend((model, tokenizer), toy.TOPIC, None).predict(PAIRS, None))
    for texts in PAIRS:
        expected = model(**tokenizer(*texts, return_tensors="pt")).logits.float().softmax(-1).max().item()
        assert found[texts].score == pytest.approx(expected, abs=1e-5 if model.dtype == torch.float32 else 0.02)


@pytest.fixture
def notices():
    NOTICES.clear()
    yield NOTICES
    NOTICES.clear()


@pytest.fixture
def tuned_inputs(monkeypatch):
    seen, logits = [], tuned.TunedClassifier.logits
    monkeypatch.setattr(tuned.TunedClassifier, "logits", lambda self, batch: seen.extend(batch) or logits(self, batch))
    return seen


@pytest.mark.parametrize("onednn", [False, True] if torch.backends.mkldnn.is_available() else [False])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_answers_as_plain_pytorch(tmp_path, monkeypatch, notices, tuned_inputs, family, onednn):
    monkeypatch.setattr(tuned, "prefers_onednn", lambda: onednn)
    assert_as_plain(*load(tmp_path, family))
    assert len(tuned_inputs) > len(PAIRS)
    assert notices == []


def hook(model):
    model.bert.encoder.layer[0].output.register_forward_hook(lambda module, args, out: out + (args[0].shape[1] == 7))


def adapter(model):
    class Doubled(torch.nn.Linear):
        def forward(self, rows):
            return 2 * super().forward(rows)

    model.bert.encoder.layer[1].attention.self.value.__class__ = Doubled


def stock_part(model):
    model.bert.encoder.layer[0].intermediate.intermediate_act_fn = transformers.activations.ClippedGELUActivation(
        -9, 99
    )


@pytest.mark.parametrize("alter", [hook, adapter, stock_part, lambda model: model.half()])
def test_an_altered_model_runs_as_it_is(tmp_path, tuned_inputs, alter):
    model, tokenizer = load(tmp_path)
    alter(model)
    assert_as_plain(model, tokenizer)
    assert not tuned_inputs


def test_a_difference_that_only_the_check_can_see_turns_it_off(tmp_path, notices):
    model, tokenizer = load(tmp_path)
    model.bert.encoder.layer[0].attention.self.scaling = 1.0
    assert_as_plain(model, tokenizer)
    assert "The tuned path does not suit this model (its logits were off by" in notices[0]


def test_a_callers_autocast_does_not_reach_the_model(tmp_path):
    backend = as_backend(load(tmp_path), toy.TOPIC, None)
    with torch.autocast("cpu"):
        inside = dict(backend.predict(PAIRS, None))
    assert inside == dict(backend.predict(PAIRS, None))


def test_the_switch_turns_it_off(tmp_path, monkeypatch, tuned_inputs):
    monkeypatch.setenv("ALTERON_PLAIN_TORCH", "1")
    assert_as_plain(*load(tmp_path))
    assert not tuned_inputs
