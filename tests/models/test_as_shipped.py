"""A transformers model runs as its own library would run it, or the run stops and says why."""

import json
from pathlib import Path

import pandas as pd
import peft
import pytest
import torch
import transformers
from transformers import AutoModelForSequenceClassification, AutoTokenizer, TextClassificationPipeline

import alteron
import toy
from alteron import AlteronError
from alteron.models.backends import huggingface
from alteron.models.backends.loader import as_backend
from tiny import TEXTS, agreeing_reviews, save_tiny

SHORT = TEXTS[:-1]


def answers(backend, texts):
    found = dict(backend.predict([(text,) for text in texts], None))
    return [(found[text,].label, pytest.approx(found[text,].score, abs=1e-4)) for text in texts]


def parts(folder, **options):
    save_tiny(folder, **options)
    return {
        "model": AutoModelForSequenceClassification.from_pretrained(folder),
        "tokenizer": AutoTokenizer.from_pretrained(folder),
    }


def edit_config(folder, name="config.json", **changes):
    (folder / name).write_text(json.dumps(toy.read_json(folder / name) | changes))


class LastWord(TextClassificationPipeline):
    def preprocess(self, inputs, **options):
        return super().preprocess(inputs.split()[-1], **options)


def patched(**given):
    pipeline = TextClassificationPipeline(**given)
    before = pipeline.preprocess
    pipeline.preprocess = lambda text, **options: before(text[:5], **options)
    return pipeline


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (TextClassificationPipeline, {}),
        (TextClassificationPipeline, {"truncation": True, "max_length": 4}),
        (TextClassificationPipeline, {"add_special_tokens": False}),
        (TextClassificationPipeline, {"function_to_apply": "sigmoid"}),
        (TextClassificationPipeline, {"top_k": None}),
        (LastWord, {"top_k": 2}),
        (patched, {}),
    ],
)
def test_a_pipeline_keeps_its_own_settings_and_steps(tmp_path, make, settings):
    pipeline = make(**parts(tmp_path), **settings)
    tops = [each[0] if isinstance(each, list) else each for each in pipeline(SHORT)]
    assert answers(as_backend(pipeline, toy.TOPIC, None), SHORT) == [(each["label"], each["score"]) for each in tops]


def test_a_pipeline_that_cuts_too_soon_is_blocked(tmp_path):
    given = parts(tmp_path)
    data = pd.DataFrame(agreeing_reviews(tmp_path), columns=["text", "label"])
    whole, cut = TextClassificationPipeline(**given), TextClassificationPipeline(**given, truncation=True, max_length=3)
    assert not alteron.check(data, whole, cut, mr_ids="space-injection").passed


def test_a_pipeline_that_does_not_cut_fails_on_a_long_text_as_it_would_in_use(tmp_path):
    pipeline = TextClassificationPipeline(**parts(tmp_path))
    with pytest.raises((RuntimeError, IndexError)):
        pipeline(TEXTS[-1])
    with pytest.raises(AlteronError, match="has 202 tokens, and the model has positions for 32"):
        answers(as_backend(pipeline, toy.TOPIC, None), TEXTS)


def test_max_length_is_not_capped_where_positions_are_relative(tmp_path):
    save_tiny(tmp_path, "DebertaV2")
    config = transformers.AutoConfig.from_pretrained(tmp_path, position_biased_input=False, relative_attention=True)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    model.save_pretrained(tmp_path)
    tokens = AutoTokenizer.from_pretrained(tmp_path)(TEXTS[-1], truncation=True, max_length=100, return_tensors="pt")
    backend = huggingface.load(str(tmp_path), None, 100, toy.TOPIC)
    assert backend.reader().limit == 100
    assert answers(backend, TEXTS[-1:])[0][1] == model(**tokens).logits.softmax(-1).max().item()


def with_extra_weights(folder):
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    model.calibration = torch.nn.Linear(2, 2)
    model.save_pretrained(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_extra_weights, "no place for the weights calibration.bias, calibration.weight"),
        (lambda folder: edit_config(folder, architectures=["MeanPooledBert"]), "saved for MeanPooledBert"),
        (lambda folder: edit_config(folder, auto_map={"AutoModelForSequenceClassification": "a.B"}), "saved for a.B"),
        (
            lambda folder: edit_config(folder, "tokenizer_config.json", auto_map={"AutoTokenizer": ["a.B", None]}),
            "tokenizer has code of its own",
        ),
        (lambda folder: edit_config(folder, problem_type="multi_label_classification"), "several labels"),
    ],
)
def test_a_checkpoint_that_the_stock_class_would_misread_is_refused(tmp_path, change, message):
    save_tiny(tmp_path)
    change(tmp_path)
    with pytest.raises(AlteronError, match=message):
        huggingface.load(str(tmp_path), None, None, toy.TOPIC)


def test_a_pooler_that_the_classifier_never_reads_is_no_obstacle(tmp_path):
    model = parts(tmp_path, family="Roberta")["model"]
    expected = answers(huggingface.load(str(tmp_path), None, None, toy.TOPIC), SHORT)
    model.roberta.pooler = transformers.models.roberta.modeling_roberta.RobertaPooler(model.config)
    model.save_pretrained(tmp_path)
    assert [label for label, _ in answers(huggingface.load(str(tmp_path), None, None, toy.TOPIC), SHORT)] == [
        label for label, _ in expected
    ]


def test_an_adapter_beside_its_base_is_applied_or_the_run_stops(tmp_path, monkeypatch):
    given = parts(tmp_path)
    tokens = given["tokenizer"](SHORT[0], return_tensors="pt")
    base = given["model"](**tokens).logits.softmax(-1).max().item()
    lora = peft.LoraConfig(task_type="SEQ_CLS", target_modules=["value"], init_lora_weights=False, lora_alpha=64)
    adapted = peft.get_peft_model(given["model"], lora).eval()
    adapted.save_pretrained(tmp_path)
    expected = adapted(**tokens).logits.softmax(-1).max().item()
    assert abs(expected - base) > 0.001
    if transformers.__version__ == "5.0.0":  # the lowest that is allowed
        with pytest.raises(AlteronError, match="does not load the adapter's weights"):
            huggingface.load(str(tmp_path), None, None, toy.TOPIC)
    else:
        assert answers(huggingface.load(str(tmp_path), None, None, toy.TOPIC), SHORT[:1])[0][1] == expected
    assert answers(as_backend((adapted, given["tokenizer"]), toy.TOPIC, None), SHORT[:1])[0][1] == expected

    monkeypatch.setattr(huggingface, "find_spec", lambda name: None)
    with pytest.raises(AlteronError, match="holds an adapter, which transformers ignores without peft"):
        huggingface.load(str(tmp_path), None, None, toy.TOPIC)


@pytest.mark.usefixtures("one_process")
def test_a_folder_with_weights_and_an_export_must_say_which_ships(check):
    toy.write_csv("reviews.csv", agreeing_reviews(save_tiny("both")))
    Path("both/model.onnx").write_text("never read")
    check(baseline="both").failed_with("holds model.safetensors, model.onnx", "Give the one that you ship")
    check(baseline="both/model.onnx").failed_with("ONNX Runtime cannot load it")
    check(code=0, baseline="both/model.safetensors", candidate="both/model.safetensors")
