"""`alteron explain`, on models with planted faults."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import toy
from alteron.pipeline.evidence import confirmed_summary
from alteron.relations.interface import Edit
from alteron.search.explain.removable import edit_groups, removable_stretches, without_stretches
from alteron.search.trial import Trial
from alteron.task.tasks import TASKS

FILLER = "after before during evening weekend friends family winter summer station market village morning".split()
HOSTILE = "<script>alert(1)</script> [bold]\x1b[31m a|b ```x` @team"


def reviews(count=240):
    """One opinion word, anywhere among 4 to 16 others."""
    rng, rows = Random(0), []
    for _ in range(count):
        words = [rng.choice(toy.THINGS), *rng.choices(FILLER, k=rng.randint(3, 15))]
        words.insert(rng.randint(1, len(words)), opinion := rng.choice(toy.GOOD + toy.BAD))
        rows.append((" ".join(words).capitalize(), "positive" if opinion in toy.GOOD else "negative"))
    return rows


@pytest.fixture
def explain(run, check):
    toy.write_csv("reviews.csv", reviews())

    def call(flags="", code=0, baseline="old", candidate="new"):
        result = run(f"alteron explain --report-dir out --baseline {baseline} --candidate {candidate} {flags}", code)
        return result if code else (result.out, toy.read_json("out/explain.json"))

    return call


def kinds(found):
    return [(cause["kind"], cause["value"]) for cause in found["causes"]]


def test_injected_spaces_shrink_to_the_one_that_matters(check, explain):
    toy.write_model("new", toy.SPACE_SENSITIVE)
    check(code=1)
    out, found = explain()
    assert kinds(found) == [("relation", "space-injection")]
    assert re.search(r"1\. The candidate is less robust.*\n +\d+ of \d+ cases .* against 0 of \d+ others", out)
    assert max(example["edits_before"] for example in found["examples"]) >= 4
    for example in found["examples"]:
        [source], [followup] = example["source"], example["followup"]
        assert (len(example["edits"]), example["finished"]) == (1, True)
        assert source in toy.GOOD
        assert followup.replace(" ", "") == source != followup

    written = toy.contents("out")
    explain()
    assert toy.contents("out") == written
    assert explain("--mr-ids capitalization")[0].count("Nothing broke") == 1
    assert kinds(explain("--mr-ids space-injection")[1]) == [("relation", "space-injection")]
    explain("--mr-ids negation", 2).failed_with("unknown relation 'negation'")
    explain(code=2, candidate="old").failed_with("This candidate is not the new of the snapshot")
    explain(code=2, baseline="new").failed_with("This baseline is not the old of the snapshot")


def test_the_budget_is_never_passed(check, explain):
    counted = "[open('calls', 'a').write('.') and answer(text) for text in texts]"
    toy.write_model("old", predict=counted)
    toy.write_model("new", toy.SPACE_SENSITIVE, counted)
    check("--mr-ids space-injection", 1)
    for budget in 2, 9, 150:
        Path("calls").unlink()
        _, found = explain(f"--budget {budget}")
        assert len(Path("calls").read_text()) == found["calls"] <= budget
        assert found["examples"]


def test_a_trigger_word_explains_away_its_class_and_is_found_beside_another_fault(check, explain):
    toy.write_model("new", "'' if 'garden' in text.lower() else " + toy.CASE_SENSITIVE)
    check(code=1)
    out, found = explain()
    assert kinds(found) == [("case", ""), ("word", "garden")]
    assert all(cause["confirmed"] for cause in found["causes"])
    assert 'The word "garden" triggers the class "negative".' in out
    assert "Neither version shows a tokenizer" in out
    assert {len(each["source"][0].split()) for each in found["examples"] if each["cause"] == 2} == {2}


CUTTING = """
import zlib

def model(cut):
    def answer(text):
        words = cut(text).lower().split()
        label = "positive" if set(words) & set({good!r}) else "negative"
        return {{"label": label, "score": 0.8 + zlib.crc32(" ".join(words).encode()) % 199 / 1000}}
    return (lambda texts: list(map(answer, texts))), (lambda text: cut(text).lower().split())

def whole():
    return model(lambda text: text)

def words():
    return model(lambda text: " ".join(text.split()[:3]))

def characters():
    return model(lambda text: text[-20:])
"""


@pytest.mark.parametrize(("fault", "reach"), [("words", "first 3 words"), ("characters", "last 20 characters")])
def test_a_function_that_cuts_every_text_is_measured(check, explain, fault, reach):
    Path("cutting.py").write_text(CUTTING.format(good=toy.GOOD))
    models = {"baseline": "cutting.py:whole", "candidate": f"cutting.py:{fault}"}
    check("--mr-ids space-injection", 1, **models)
    out, found = explain("--budget 600", **models)
    assert f"1. Truncation: the candidate reads only about the {reach}." in out
    assert [cause["confirmed"] for cause in found["causes"]] == [True]
    assert [difference["kind"] for difference in found["tokenizers"]] == ["length-limit"]


def test_a_cut_is_found_from_labels_alone(check, explain):
    toy.write_model("new", f"{toy.ROBUST}[:40]")
    check("--mr-ids capitalization", 1)
    assert kinds(explain("--budget 600")[1]) == [("truncation", "measured")]


TOPICS = """
def model(too_often):
    def answer(text):
        return next((topic for topic in ("hotel", "dinner", "novel", "service") if topic in text.lower()), "film")
    return lambda texts: ["film" if too_often(text) else answer(text) for text in texts]

def fair():
    return model(lambda text: False)

def digits():
    return model(lambda text: any(map(str.isdigit, text)))

def leaning():
    return model(lambda text: text[0] in "hd" and len(text) % 4)
"""


@pytest.mark.parametrize(
    ("fault", "title"),
    [("digits", 'Digits trigger the class "film".'), ("leaning", 'The candidate now answers "film" too often.')],
)
def test_classes_that_lose_to_one_answer_are_symptoms(check, explain, fault, title):
    rng, rows = Random(0), []
    for topic in toy.THINGS[:5] * 40:
        cue = topic + rng.choice("abcdefgh")  # so that no one word stands for a class
        rows.append((" ".join([cue, *rng.choices(FILLER, k=5), *[str(rng.randrange(999))] * rng.randrange(2)]), topic))
    toy.write_csv("topics.csv", rows)
    Path("topics.py").write_text(TOPICS)
    models = {"baseline": "topics.py:fair", "candidate": f"topics.py:{fault}"}
    check("--mr-ids capitalization", 1, "topics.csv", **models)
    _, found = explain("--budget 300", **models)
    [cause] = found["causes"]
    assert cause["title"] == title
    assert cause["with_it"]["broke"] == cause["failures"] == sum(tally["broke"] for tally in found["tallies"])


def test_the_counts_are_the_reports_where_the_snapshots_hold_more(run, check, explain):
    toy.write_model("new", toy.SPACE_SENSITIVE)
    toy.write_csv("reviews.csv", reviews(600))
    check("--profile release-full", 1)
    snapshots = "--baseline-snapshot-dir out/snapshots/baseline --candidate-snapshot-dir out/snapshots/candidate"
    whole = len(toy.read_csv("out/changes.csv"))
    run(f"alteron diff --no-search --corpus-dir out/corpus {snapshots} --output-dir out", 0)
    broken = Counter(row["measure"] for row in toy.read_csv("out/changes.csv") if row["change"] == "broken")
    assert 0 < broken.total() < whole
    _, found = explain("--budget 20")
    assert +Counter({tally["mr_id"] or "accuracy": tally["broke"] for tally in found["tallies"]}) == broken
    assert all(cause["with_it"]["broke"] == cause["failures"] for cause in found["causes"])


def erring(salt):
    """Wrong on one input in ten, whatever it holds."""
    wrong = f"__import__('hashlib').sha256(({salt!r} + text).encode()).digest()[0] < 26"
    return f"[answer(text + ' not ' * ({wrong})) for text in texts]"


def test_a_harmless_update_has_no_shared_cause(check, explain):
    toy.write_model("old", predict=erring("a"))
    toy.write_model("new", predict=erring("b"))
    check()
    out, found = explain("--budget 300")
    assert found["unexplained"] > 50
    assert not found["causes"]
    assert "No shared cause" in out


def test_a_random_model_is_asked_again(check, explain):
    noisy = "[answer(text + ' not ' * (RANDOM.random() < 0.05)) for text in texts]"
    toy.write_model("new", toy.CASE_SENSITIVE, noisy)
    toy.edit("new/loader.py", "\nGOOD =", "\nimport random\nRANDOM = random.Random(0)\nGOOD =")
    check("--mr-ids capitalization", 1)
    out, found = explain()
    assert kinds(found)[0] == ("case", "")
    assert "new answers at random" in out


def test_a_file_of_answers_is_grouped_but_not_shrunk(run, check, explain):
    check("--mr-ids space-injection", 0)
    run("alteron corpus export --corpus-dir out/corpus --output inputs.jsonl", 0)
    texts = [json.loads(line)["text"] for line in Path("inputs.jsonl").read_text().splitlines()]
    answers = [(text, "positive" if any(word in text for word in toy.GOOD) else "negative") for text in texts]
    toy.write_csv("answers.csv", answers)
    check("--mr-ids space-injection", 1, candidate="answers.csv")
    out, found = explain(candidate="answers.csv")
    assert kinds(found) == [("relation", "space-injection")]
    assert "answers.csv is a file of answers" in out
    assert all(example["source"] == example["original"] for example in found["examples"])


def test_nli_texts_lose_only_whole_sentences_of_the_premise_and_stay_inert(check, explain):
    rows = [
        (f"It was {day}. The {thing} was {word} {HOSTILE}", f"The {thing} was liked.", label)
        for day in FILLER[:2]
        for thing in toy.THINGS
        for words, label in ((toy.GOOD, "entailment"), (toy.BAD, "contradiction"))
        for word in words[:3]
    ]
    toy.write_csv("pairs.csv", rows, ("premise", "hypothesis", "label"))
    predict = "[('contradiction', 'entailment')[answer(t['premise'])['label'] == 'POSITIVE'] for t in texts]"
    toy.write_model("old", predict=predict)
    toy.write_model("new", toy.CASE_SENSITIVE, predict)
    check("--mr-ids capitalization", 1, "pairs.csv", "nli")
    out, found = explain()
    for example in found["examples"]:
        assert example["source"] == [example["original"][0].split(". ")[1], example["original"][1]]
        assert len(example["edits"]) == 1
    page = Path("out/explain.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    for inert in "[bold]", "a|b", "```x`", "@team":
        assert inert in out
        assert inert in page
    assert "\x1b" not in out + page


TRANSFORMER = """
import torch, transformers

WORDS = {words!r}

class Keywords(transformers.BertForSequenceClassification):
    def forward(self, input_ids, **_):
        good = torch.isin(input_ids, torch.tensor([WORDS.index(word) for word in {good!r}])).any(1).float()
        return transformers.modeling_outputs.SequenceClassifierOutput(logits=4 * torch.stack([1 - good, good], 1))

def old(**options):
    config = transformers.BertConfig(
        vocab_size=8, hidden_size=12, num_hidden_layers=0, id2label={{0: "negative", 1: "positive"}}
    )
    options.setdefault("do_lower_case", True)
    return Keywords(config), transformers.BertTokenizer(vocab={{w: at for at, w in enumerate(WORDS)}}, **options)

def cased():
    return old(do_lower_case=False)

def short():
    return old(model_max_length=8)
"""


@pytest.mark.parametrize(
    ("fault", "title", "difference", "token"),
    [
        ("cased", "1. Case: the candidate's tokenizer no longer lower-cases", "case", "[UNK]"),
        ("short", "1. Truncation: the candidate reads only the first 8 tokens", "length-limit", "[SEP]"),
    ],
)
def test_a_tokenizers_fault_is_named_with_its_tokens(check, explain, request, fault, title, difference, token):
    if fault == "short":  # the other case shows that tokens come back from a model's own process
        request.getfixturevalue("one_process")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *toy.THINGS, *toy.GOOD, *toy.BAD]
    Path("bert.py").write_text(TRANSFORMER.format(words=words, good=toy.GOOD))
    models = {"baseline": "bert.py:old", "candidate": f"bert.py:{fault}"}
    check("--mr-ids capitalization", 1, **models)
    out, found = explain("--budget 400", **models)
    assert title in out
    assert [cause["confirmed"] for cause in found["causes"]] == [True]
    [shown] = found["tokenizers"]
    assert shown["kind"] == difference
    assert token in [each["text"] for each in shown["tokens_new"]]
    assert shown["tokens_new"] != shown["tokens_old"]


def test_after_alteron_ci_the_folders_are_named(run, ci):
    toy.write_model("new", toy.CASE_SENSITIVE)
    ci(code=1)
    line = "alteron explain --report-dir out --corpus-dir corpus --budget 100"
    run(line).failed_with("Name the baseline with --baseline")
    line += " --baseline old --candidate new"
    run(line).failed_with("--baseline-snapshot-dir")
    run(f"{line} --baseline-snapshot-dir out/snapshots/candidate").failed_with("not the snapshot of v1")
    Path("out/explain.html").write_text("mine")
    run(f"{line} --baseline-snapshot-dir base").failed_with("would be overwritten")
    Path("out/explain.html").unlink()
    assert "From v1 to v2" in run(f"{line} --baseline-snapshot-dir base", 0).out


def test_a_drift_is_explained_against_the_reference(run, ci):
    """v1 is the reference, and v2 has the fault already when v3 is judged."""
    toy.write_model("models/v1")
    for version in "v2", "v3":
        toy.write_model(f"models/{version}", f"{toy.SPACE_SENSITIVE} # {version}")
    v1, v2 = "snapshots/v1/baseline", "snapshots/v2/baseline"
    shutil.copytree("base", v1)
    shutil.copytree("corpus", "data/corpus")
    run(
        "alteron snapshot baseline --no-search --model-dir models/v2 --model-version v2 "
        f"--corpus-dir corpus --output-dir {v2}",
        0,
    )
    run(
        f"alteron-ci --no-search --corpus-dir corpus --baseline-snapshot-dir {v2} --reference-snapshot-dir {v1} "
        "--candidate-model-dir models/v3 --candidate-version v3 --output-dir out",
        1,
    )
    shutil.copytree("out", "reports/pr-fast")
    line = "alteron explain --budget 50 --report-dir out --corpus-dir corpus --candidate models/v3"
    out = run(f"{line} --baseline models/v2 --baseline-snapshot-dir {v2}", 0).out
    assert "The drift from the reference, v1, is not examined here. To explain it, give its model as" in out
    assert "is not examined here" in Path("out/explain.html").read_text()
    out = run(f"{line} --baseline models/v1 --baseline-snapshot-dir {v1}", 0).out
    assert "From the reference v1 to v3" in out
    assert "1. The candidate is less robust to space-injection" in out
    assert "not examined" not in out

    Path("dvc.yaml").touch()
    Path("params.yaml").write_text("baseline: v2\ncandidate: v3\nreference: v1\ncorpus: {task: sentiment}\n")
    shutil.copytree("out/snapshots/candidate", "snapshots/v3/pr-fast")
    assert run("alteron explain --budget 50", 0).out == out.replace("out/explain", "reports/pr-fast/explain")
    assert f"add --baseline-snapshot-dir {v1}" in run(f"alteron explain --baseline-snapshot-dir {v2}", 0).out


def test_in_a_pipeline_it_needs_no_flag_and_lasts_as_long_as_its_verdict(run, project, monkeypatch):
    monkeypatch.chdir(project.root)
    assert "Nothing broke" in run("alteron explain", 0).out
    page, record = (project / f"reports/pr-fast/explain.{suffix}" for suffix in ("html", "json"))
    candidate = confirmed_summary("pr-fast").signature["candidate"]
    assert candidate in page.read_text()
    toy.edit(record, candidate, "another")
    confirmed_summary("pr-fast")
    assert not page.exists()
    assert not record.exists()
    record.write_text('{"signature": "mine"}')
    confirmed_summary("pr-fast")
    assert record.exists()


@pytest.mark.parametrize(
    ("source", "edits", "expectation", "about_people", "sizes"),
    [
        (("good film",), [Edit(2, 2, " "), Edit(7, 7, " ")], "same-label", False, [1, 1]),
        (("he lost his hat",), [Edit(0, 2, "she"), Edit(8, 11, "her")], "same-label", True, [2]),
        (("it works well",), [Edit(3, 3, "does not "), Edit(7, 8, "")], "label-flips", False, [2]),
        (("a man", "a man"), [Edit(2, 5, "boy"), Edit(2, 5, "boy", 1)], "same-label", False, [2]),
        (("3 men", "3 men"), [Edit(0, 1, "4"), Edit(0, 1, "4", 1)], "same-label", False, [2]),
        (("Al, Bob, Al",), [Edit(0, 2, "Ed"), Edit(4, 7, "Tom"), Edit(9, 11, "Ed")], "same-label", False, [2, 1]),
    ],
)
def test_edits_that_need_each_other_stay_together(source, edits, expectation, about_people, sizes):
    assert (
        list(map(len, edit_groups(Trial(TASKS["topic"], "x", source, tuple(edits), expectation), about_people)))
        == sizes
    )


@pytest.mark.parametrize(
    ("text", "edit", "expectation", "shortest"),
    [
        ("it is not a good film at all", Edit(14, 14, " "), "same-label", ("not good", "not go od")),
        ("We came, it is good, we left.", Edit(15, 15, "not "), "label-flips", ("it is good,", "it is not good,")),
        ("a good film", Edit(11, 11, "!"), "not-weaker", ("film", "film!")),
    ],
)
def test_cutting_keeps_edits_negators_and_a_negated_clause(text, edit, expectation, shortest):
    trial = Trial(TASKS["topic"], "x", (text,), (edit,), expectation)
    assert without_stretches(trial, removable_stretches(trial)).inputs == tuple((each,) for each in shortest)


def fitted(rows, **options):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    return make_pipeline(TfidfVectorizer(**options), LogisticRegression(C=10)).fit(*zip(*rows, strict=True))


def test_words_in_place_of_characters_are_not_blamed_on_accents(check, explain):
    import joblib

    joblib.dump(fitted(reviews(), analyzer="char_wb", ngram_range=(2, 4)), "old.joblib")
    joblib.dump(fitted(reviews()), "new.joblib")
    models = {"baseline": "old.joblib", "candidate": "new.joblib"}
    toy.write_csv("reviews.csv", toy.REVIEWS)
    check("--mr-ids capitalization accents", **models)
    causes = explain(**models)[1]["causes"]
    assert [cause["kind"] for cause in causes if cause["confirmed"]] == ["spelling"]


@pytest.mark.usefixtures("one_process")
def test_a_moved_intercept_has_no_trigger_words(check, explain):
    import joblib

    rng = Random(1)
    rows = [
        (" ".join(words), "positive" if sum(word in toy.GOOD for word in words) >= 3 else "negative")
        for words in ([*rng.choices(toy.GOOD + toy.BAD, k=5), rng.choice(FILLER)] for _ in range(1200))
    ]
    joblib.dump(model := fitted(rows[:400]), "old.joblib")
    model[-1].intercept_ += 2
    joblib.dump(model, "new.joblib")
    models = {"baseline": "old.joblib", "candidate": "new.joblib"}
    toy.write_csv("reviews.csv", rows[400:])
    check("--mr-ids capitalization", 1, **models)
    out, found = explain(**models)
    assert kinds(found) == [("class", "negative")]
    assert "No experiment has confirmed a cause" in out
