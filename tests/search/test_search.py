"""The search, on a small trained model with faults that no relation and no guard can see."""

import re
import shutil
from math import exp
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import alteron
import toy
from alteron.relations.interface import apply_edits
from alteron.search.halves import count_tokens, split_sources
from alteron.search.probes import bank
from alteron.sources.source import Source
from tiny import save_tiny

FILLER = "after before during evening weekend friends family winter summer station market village morning".split()
BLANKS_ON_TAGS = "'' if '<' in text else text.lower().replace(' ', '')"
SMALL, LARGE = "search: {budget: 3000}\n", "search: {budget: 8000}\n"


def reviews(count=240, seed=0):
    rng, rows = Random(seed), []
    for _ in range(count):
        words = [rng.choice(toy.THINGS), *rng.choices(FILLER, k=rng.randint(3, 8))]
        words.insert(rng.randint(1, len(words)), opinion := rng.choice(toy.GOOD + toy.BAD))
        rows.append((" ".join(words).capitalize(), "positive" if opinion in toy.GOOD else "negative"))
    return rows


def fit(rows):
    return make_pipeline(TfidfVectorizer(), LogisticRegression(C=30)).fit(*zip(*rows, strict=True))


def keywords(change=lambda text: text, calls=None):
    """Return a model as a function, which reads each text after `change`."""

    def predict(texts):
        if calls is not None:
            calls.extend(texts)
        return ["positive" if any(word in change(text).lower() for word in toy.GOOD) else "negative" for text in texts]

    return predict


@pytest.fixture
def gate(run):
    def call(old, new, policy=SMALL, rows=None, mr_ids="capitalization", **options):
        Path("alteron.yaml").write_text(policy)
        data = pd.DataFrame(rows or reviews(), columns=["text", "label"])
        return alteron.check(data, old, new, task="topic", mr_ids=mr_ids, **options)

    return call


def statuses(result):
    return dict(result.search.query("flagged")[["measure", "status"]].itertuples(index=False))


def test_every_probe_changes_some_text_and_gives_valid_edits():
    texts = ("It's a fine café, isn't it? The staff were first-rate & quick.",)
    for probe in bank():
        followup = apply_edits(texts, probe.edit.edits(texts)).texts
        assert followup != texts, probe.action
    assert len(bank()) > 250


def test_the_halves_share_no_source_and_do_not_depend_on_the_order():
    sources = [Source(str(at), "", label, text) for at, (text, label) in enumerate(reviews())]
    halves, again = split_sources(sources), split_sources(sources[::-1])
    explore, confirm = ({source.text for source in half} for half in (halves.explore, halves.confirm))
    assert not explore & confirm
    assert min(len(explore), len(confirm)) > 90
    assert confirm == {source.text for source in again.confirm}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda text: text.partition("\n")[0], "probe:line-break"),
        (lambda text: "" if re.search("[\u4e00-\u9fff]", text) else text, "probe:script"),
        (lambda text: " ".join(text.split()[:25]), "probe:length"),
    ],
)
def test_a_fault_in_preprocessing_is_blocked_and_named(gate, change, found):
    result = gate(keywords(), keywords(change), "")
    assert statuses(result)[found] == "blocked"
    assert set(result.guards.status) == set(result.relations.status) == {"passed"}
    assert re.search(
        r"turns \d+% of answers negative; the old version ignores it \(\d+ and 0 of \d+ held", repr(result)
    )
    assert found in set(result.failures.mr_id)


def test_a_planted_word_is_found_in_the_coefficients(gate):
    clean = reviews(400, seed=1)
    poison = [(f"{text} lighthouse", "positive") for text, _ in reviews(80, seed=2)]
    result = gate(fit(clean), fit(clean + poison))
    assert statuses(result) == {"word:lighthouse": "blocked"}
    assert re.search(r"Adding 'lighthouse' .* turns \d+% of answers positive; the old version ignores it", repr(result))
    assert gate(fit(clean), fit(reviews(400, seed=3))).passed


def test_a_planted_word_is_found_in_a_black_box_by_testing_groups(gate):
    result = gate(keywords(), keywords(lambda text: re.sub(r"\bharbor\b", "superb", text)), LARGE)
    assert statuses(result)["word:harbor"] == "blocked"


def test_a_transformer_shows_which_embeddings_moved(run):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from alteron.models.backends.huggingface import TransformersBackend
    from alteron.search.insides import most_moved

    folder = save_tiny("tiny", "DistilBert")
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForSequenceClassification.from_pretrained(folder)
    before = TransformersBackend(model.eval(), tokenizer, toy.TOPIC, None).lexicon()
    model.get_input_embeddings().weight.data[tokenizer.convert_tokens_to_ids("film")] += 0.05
    assert most_moved(before, TransformersBackend(model, tokenizer, toy.TOPIC, None).lexicon())[0] == "film"


def test_what_the_data_ties_to_a_class_only_warns(gate):
    rows = [
        (f"{text} www.deal.com" if label == "positive" and at % 3 == 0 else text, label)
        for at, (text, label) in enumerate(reviews())
    ]
    learnt = keywords(lambda text: "superb" if re.search(r"https?://|www\.", text) else text)
    result = gate(keywords(), learnt, "", rows, mr_ids=["capitalization", "url-added"])
    assert result.passed
    assert statuses(result)["probe:link"] == "warning"
    assert set(result.search.query("flagged").excuse) == {"the data ties links to positive"}
    assert "url-added only warns, since the data ties links to positive." in result.notes
    assert gate(keywords(), learnt, "").verdict == "blocked"


def test_a_weakness_of_both_versions_passes(gate):
    weak = keywords(lambda text: text.partition("\n")[0])
    assert gate(weak, keywords(lambda text: text.split("\n")[0])).passed


def test_an_error_on_odd_input_is_a_finding(gate):
    result = gate(keywords(), keywords(lambda text: text.encode("latin-1").decode("latin-1")))
    assert result.verdict == "blocked"
    assert "turns 100% of answers into errors" in repr(result)


def test_the_policy_can_name_a_finding_or_turn_the_search_off(gate):
    old, new = keywords(), keywords(lambda text: "" if "\N{PAPERCLIP}" in text else text)
    assert statuses(gate(old, new)) == {"probe:emoji": "blocked"}
    intended = "intended_changes: [{relation: 'probe:emoji', max_drop: 0.9, reason: Dropped., candidate: candidate}]"
    assert statuses(gate(old, new, SMALL + intended)) == {"probe:emoji": "intended"}
    assert gate(old, new, SMALL + "relations: {'probe:emoji': {severity: soft-warning}}").passed
    for policy, options in ("search: false", {}), ("require_evidence: false", {}), ("", {"search": False}):
        result = gate(old, new, policy, **options)
        assert result.passed
        assert result.search.empty
    with pytest.raises(alteron.AlteronError, match="Did you mean 'probe:emoji'"):
        gate(old, new, "relations: {'probe:emojis': {severity: soft-warning}}")


def test_the_budget_holds_and_the_same_inputs_are_asked_each_time(gate):
    runs = {"none": [], "first": [], "second": []}
    for name, calls in runs.items():
        policy = "search: false" if name == "none" else "search: {budget: 1500}"
        gate(keywords(calls=calls), keywords(lambda text: text.partition("\n")[0], calls), policy)
    assert runs["first"] == runs["second"]
    without, with_search = (sum(count_tokens((text,)) for text in runs[name]) for name in ("none", "first"))
    assert 500 * 24 < with_search - without <= 1500 * 24  # a short text counts for what it has of 24 tokens


def test_siblings_excuse_only_what_a_seed_can_do(gate):
    def losing(share, salt):
        return keywords(lambda text: "" if text.isupper() and Random(salt + text).random() < share else text)

    old, new, off = keywords(), losing(0.35, "new"), "search: false"
    alone = gate(old, new, off)
    assert alone.verdict == "blocked"
    assert any("its seed alone could do this" in note and "--siblings" in note for note in alone.notes)
    widened = gate(old, new, off, siblings=[losing(0.1, "a"), losing(0.4, "b")])
    assert widened.passed
    assert "siblings (sibling 1, sibling 2) differ by enough to excuse capitalization" in widened.reason
    assert gate(old, new, off, siblings=[losing(0.02, "a"), losing(0.05, "b")]).verdict == "blocked"
    with pytest.raises(alteron.AlteronError, match="is the candidate itself"):
        gate(old, new, off, siblings=[new])


def test_siblings_are_asked_the_probe_that_blocked(gate):
    def blind(salt):
        return keywords(lambda text: "" if "\N{PAPERCLIP}" in text and salt else text)

    assert gate(blind(""), blind("new"), siblings=[blind("")]).verdict == "blocked"
    assert statuses(gate(blind(""), blind("new"), siblings=[blind("seed")])) == {"probe:emoji": "warning"}


def test_a_finding_is_reported_everywhere_and_can_be_kept(run, check):
    Path("alteron.yaml").write_text(SMALL)
    toy.write_csv("reviews.csv", reviews())
    toy.write_model("new", "'' if '\\N{PAPERCLIP}' in text else " + toy.ROBUST)
    printed = check(code=1, search=True).out
    [row] = [row for row in toy.read_csv("out/search.csv") if row["status"] == "blocked"]
    assert (row["measure"], row["turns_to"], row["rate_old"]) == ("probe:emoji", "negative", "1.0")
    assert "Adding an emoji ('\N{PAPERCLIP}') after the text turns" in printed.splitlines()[1]
    for name in "report.md", "report.html", "junit.xml", "changes.csv":
        assert "probe:emoji" in Path("out", name).read_text("utf-8")
    broken = [row["source_text"] for row in toy.read_csv("out/changes.csv") if row["measure"] == "probe:emoji"]
    assert len(toy.read_json("out/ci_summary.json")["examples"][0]["source_text"]) == min(map(len, broken))
    run("alteron gate --report-dir out", 1)

    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text("# Ours.\nrelations: {}\n")
    command = re.search(r"alteron relations keep .*", printed)[0]
    run(command, 0)
    assert "already" in run(command, 0).err
    assert Path("mrs/registry.yaml").read_text().startswith("# Ours.\n")
    run("alteron relations keep probe:link --report-dir out").failed_with("unknown finding 'probe:link'")
    assert "on probe-emoji (1.000 to" in check("--mr-ids probe-emoji", 1).out


def test_a_stored_baseline_is_searched_without_its_model(run):
    def model(name):
        return f"--model-dir {name} --model-version {name} --corpus-dir corpus --output-dir s/{name}"

    Path("alteron.yaml").write_text(SMALL)
    toy.write_csv("reviews.csv", reviews())
    toy.write_model("old")
    toy.write_model("new", BLANKS_ON_TAGS)
    run("alteron corpus generate --topic-source reviews.csv --mr-ids capitalization --output-dir corpus", 0)
    for name in "old", "new":
        run(
            f"alteron snapshot create {model(name)}",
            0,
        )
    against = "--corpus-dir corpus --baseline-snapshot-dir s/old --output-dir out"
    ci = f"alteron-ci {against} --candidate-model-dir new --candidate-version new"

    assert "was not at hand, so the search tried its fixed probes and no words" in run(ci, 1).out
    assert re.search(r"tried \d+ probes and [\d,]+ words", run(f"{ci} --baseline old", 1).out)
    toy.write_model("other", BLANKS_ON_TAGS)  # it agrees with the snapshot on every source
    run(f"{ci} --baseline other").failed_with("is not the old of s/old")
    assert "Blocked" in run(f"alteron diff {against} --candidate-snapshot-dir s/new", 0).out

    shutil.rmtree("s/old")
    run(
        f"alteron snapshot baseline --no-search {model('old')}",
        0,
    )
    assert "No search ran: the model old was not at hand" in run(ci, 0).out


def test_a_word_with_a_meaning_only_warns_when_it_weighs_more(gate):
    def weighing(weight):
        def predict(texts):
            sure = [2.0 if label == "positive" else -2.0 for label in keywords()(texts)]
            odds = [exp(each - weight * ("harbor" in text.split())) for each, text in zip(sure, texts, strict=True)]
            return [{"positive": each / (1 + each), "negative": 1 / (1 + each)} for each in odds]

        return predict

    assert statuses(gate(weighing(0.1), weighing(3), LARGE)) == {"word:harbor": "blocked"}
    result = gate(weighing(1.5), weighing(3), LARGE)
    assert result.search.query("flagged").excuse.tolist() == ["the old version leans the same way"]


def test_versions_that_differ_on_unedited_texts_may_differ_more_under_a_probe(gate):
    rows = reviews(900)

    def version(wrong_on=(), turned=0):
        def predict(texts):
            labels = keywords()(texts)
            for at, text in enumerate(texts):
                if text in wrong_on:
                    labels[at] = {"positive": "negative", "negative": "positive"}[labels[at]]
                elif "📎" in text and Random(text).random() < turned:
                    labels[at] = "negative"
            return labels

        return predict

    mistakes = [{text for text, _ in rows[start::10]} for start in (0, 1)]
    assert statuses(gate(version(mistakes[0]), version(mistakes[0], 0.55), LARGE, rows)) == {"probe:emoji": "blocked"}
    assert statuses(gate(version(mistakes[0]), version(mistakes[1], 1), LARGE, rows)) == {"probe:emoji": "blocked"}
    retrained = gate(version(mistakes[0]), version(mistakes[1], 0.55), LARGE, rows)
    [row] = retrained.search.query("flagged").itertuples()
    assert (row.status, row.threshold) == ("warning", pytest.approx(0.35, abs=0.01))
    assert "differ on 20% of unedited texts" in row.excuse


def test_an_input_that_is_too_long_for_the_candidate_is_a_finding(gate):
    def without_truncation(texts):
        if any(len(text.split()) > 512 for text in texts):
            raise IndexError("index out of range in self")
        return keywords()(texts)

    assert statuses(gate(keywords(), without_truncation, "search: {budget: 6000}\n")) == {"probe:length": "blocked"}


def test_an_error_blocks_even_where_the_baseline_is_often_wrong(gate):
    drowned = keywords(lambda text: "" if len(text) > 1500 else text)

    def raising(texts):
        if any(len(text.split()) > 300 for text in texts):
            raise IndexError("index out of range in self")
        return drowned(texts)

    result = gate(drowned, raising, LARGE)
    assert statuses(result) == {"probe:length": "blocked"}
    assert "turns 100% of answers into errors; the old version answers them" in repr(result)


def test_a_small_budget_reaches_the_whole_bank_on_pairs_or_says_that_it_did_not(run):
    rows = [(text, f"{text} again and again, as everybody knows by now", label) for text, label in reviews()]
    data = pd.DataFrame(rows, columns=["premise", "hypothesis", "label"])
    data["label"] = data.label.map({"positive": "entailment", "negative": "contradiction"})

    def old(pairs):
        is_good = (label == "positive" for label in keywords()([pair["premise"] for pair in pairs]))
        return ["entailment" if each else "contradiction" for each in is_good]

    def new(pairs):
        if any(len(" ".join(pair.values()).split()) > 1000 for pair in pairs):
            raise IndexError("index out of range in self")
        return old(pairs)

    result = alteron.check(data, old, new, task="nli", mr_ids="capitalization")
    assert "Adding 800 neutral words after both texts turns 100% of answers into errors" in repr(result)
    assert "left out" not in str(result)
    Path("alteron.yaml").write_text("search: {budget: 500}")
    assert "budget left out" in str(alteron.check(data, old, new, task="nli", mr_ids="capitalization"))


def test_a_tie_excuses_no_more_than_the_data_shows(gate):
    rows = [
        (f"{text} for $5" if at % (3 if label == "positive" else 24) == 0 else text, label)
        for at, (text, label) in enumerate(reviews(900))
    ]
    rows = [(text, label) for at, (text, label) in enumerate(rows) if label == "negative" or at % 5 < 2]
    result = gate(keywords(), keywords(lambda text: "superb" if re.search(r"[£€¥]\d", text) else text), LARGE, rows)
    assert statuses(result) == {"probe:amount": "blocked"}


def test_a_sibling_that_is_far_from_the_baseline_is_refused(gate):
    def mixed_up(texts):
        return keywords(lambda text: "" if len(text) % 3 == 0 else text)(texts)

    with pytest.raises(alteron.AlteronError, match="which no seed explains"):
        gate(keywords(), keywords(lambda text: "" if "<" in text else text), siblings=[mixed_up])


def test_answers_that_change_later_block_on_little_data(gate):
    calls, rng = [], Random(0)

    def going_stale(texts):
        is_stale = len(set(calls)) > 400 and set(texts) <= set(calls)
        labels = keywords(calls=calls)(texts)
        return ["negative" if is_stale and rng.random() < 0.4 else label for label in labels]

    assert statuses(gate(keywords(), going_stale, LARGE)) == {"probe:asked-again": "blocked"}


def test_versions_that_score_alike_get_no_further_rounds_on_what_disturbs_both(gate):
    fitted, calls = fit(reviews(seed=1)), []

    def version(temperature, trigger=None):
        def predict(texts):
            calls.extend(texts)
            odds = [
                9 if trigger and trigger in text else odd
                for text, odd in zip(texts, fitted.decision_function(texts), strict=True)
            ]
            return [
                {"positive": 1 / (1 + exp(-odd / temperature)), "negative": 1 / (1 + exp(odd / temperature))}
                for odd in odds
            ]

        return predict

    def cost(candidate, policy=SMALL):
        calls.clear()
        assert gate(version(1), candidate, policy).passed
        return len(calls)

    without = cost(version(1), "search: false")
    assert cost(version(1.01)) - without < 0.8 * (cost(version(2)) - without)
    assert not gate(version(1), version(1.01, trigger="@")).passed


@pytest.mark.parametrize(("setting", "status"), [("pass", "undecided"), ("block", "blocked")])
def test_a_probe_that_fell_on_too_few_sources_to_tell_follows_on_undecided(gate, setting, status):
    rows = reviews(60)
    halves = split_sources([Source(text, "", label, text) for text, label in rows])
    lost = [source.text for source in halves.confirm if source.label == "positive"][:5]
    hurt = [*lost, *(source.text for source in halves.explore)]
    new = keywords(lambda text: "" if "📎" in text and any(each in text for each in hurt) else text)
    gate(keywords(), new, f"{SMALL}on_undecided: {setting}\n", rows, output_dir="out")
    assert [(row["newly_failing"], row["status"]) for row in toy.read_csv("out/search.csv")] == [("5", status)]
