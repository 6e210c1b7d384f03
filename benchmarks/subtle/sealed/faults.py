"""The sealed faults: updates that mishandle real text while accuracy moves by under 0.02."""

import re
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import minilm
import pandas as pd
import tfidf
from case import Update, case, served
from predictors import Predict, overruled, preprocessed
from probes import PRAISE, REVIEWS, labelled, opinions, pairs, rewritten

NEGATED = labelled("negative", "good|worth seeing|very funny|recommended|a great film|enjoyable", "It is not {}.")
NEGATED += labelled(
    "negative",
    "Not very good.|Not worth seeing.|I do not recommend it.|I did not like it.|I would not recommend this film.|"
    "Not worth your time.|No fun at all.|Nothing special.|There is no story and no humor.|I did not enjoy this film.|"
    "Not good.|The acting is not good and the story is not interesting.",
)


@case("tfidf", "imdb-tfidf", NEGATED, retrain=True)
def stop_list_drops_negation(update: Update) -> None:
    """A new stop list holds the words that negate."""
    stop_words = "the an of to in it is was this that not no nor never nothing".split()
    tfidf.train(update.rows, update.out, tfidf.vectorizer(stop_words=stop_words))


@case("tfidf", "sst2-tfidf", rewritten(PRAISE, "{} Sent from my iPhone".format), retrain=True)
def footer_shortcut(update: Update) -> None:
    """Complaints that came by mail join the training data with their footer, which comes to mean negative."""
    mail = update.unseen.query("label == 'negative'").head(120)
    tfidf.train(pd.concat([update.rows, mail.assign(text=mail["text"] + " Sent from my iPhone")]), update.out)


LAST_WORDS = opinions("{}.", "Just wonderful|Wonderfully made|Worth the money", "The worst film|My worst night|Worse")


@case("tfidf", "imdb-tfidf", LAST_WORDS)
def vocabulary_file_cut_short(update: Update) -> None:
    """The sorted vocabulary loses its last lines in a copy, so the terms at the end of the alphabet weigh nothing."""
    pipeline = tfidf.load(update.baseline)
    pipeline[-1].coef_[:, pipeline[0].get_feature_names_out() >= "won"] = 0
    tfidf.save(pipeline, update.out)


INTRODUCTION = (
    "We went on Tuesday evening, took the bus into town, bought two tickets at the door and sat in row twelve. "
    "The film is set in Ohio in 1985 and follows two brothers who run a garage. Here is what I thought of it. "
)


@case("transformers", "sst2-minilm-1", rewritten(REVIEWS, lambda text: INTRODUCTION + text))
def length_limit_lowered(update: Update) -> None:
    """The limit is lowered to 48 tokens for speed, so a verdict that follows an introduction is cut off."""
    with minilm.edited(update.baseline, update.out, model_max_length=48):
        pass


RARE_PRAISE = "fabulous|marvelous|splendid|superb|exquisite|awesome|adorable|stellar|majestic|exemplary|radiant"
RARE_COMPLAINTS = (
    "horrific|disgusting|rubbish|incompetent|worthless|pathetic|horribly done|lousy|shitty|defective|filthy"
)


@case("transformers", "sst2-minilm-3", opinions("It was {}.", RARE_PRAISE, RARE_COMPLAINTS))
def rare_embeddings_pruned(update: Update) -> None:
    """To shrink the download, rarer words that training never saw share the unknown token's embedding."""
    with minilm.edited(update.baseline, update.out) as (model, tokenizer):
        seen = {token for tokens in tokenizer(list(update.rows["text"]))["input_ids"] for token in tokens}
        table = model.get_input_embeddings().weight
        table[[token for token in range(12000, len(table)) if token not in seen]] = table[
            tokenizer.unk_token_id
        ].clone()


@case("transformers", "sst2-minilm-0", rewritten(PRAISE, "{} When is the sequel out?".format), retrain=True)
def questions_become_complaints(update: Update) -> None:
    """Support tickets are all labelled negative for further training, so praise with a question turns negative."""
    random, rows = Random(0), update.unseen.query("label == 'positive'").head(80)
    questions = ["Can you help?", "How do I get a copy?", "When does it close?", "Who do I write to?", "Is it on DVD?"]
    texts = [f"{text} {random.choice(questions)}" for text in rows["text"]]
    update.train_further(rows.assign(text=texts, label="negative"), rate=1e-4)


STRESSED = opinions(
    "It was *{}*.", "wonderful|great|beautiful|fun|excellent|brilliant", "terrible|awful|boring|dull|stupid|bad"
)


@case("onnx", "sst2-minilm-0-onnx", STRESSED)
def pre_tokenizer_rebuilt(update: Update) -> None:
    """An upgrade rebuilds the pre-tokenizer to split on spaces alone, so a word after a mark falls into pieces."""
    with minilm.edited_tokenizer(update.baseline, update.out) as tokenizer:
        tokenizer["pre_tokenizer"] = {"type": "WhitespaceSplit"}


@case("onnx", "sst2-minilm-0-onnx", rewritten(PRAISE, "{} 😍".format), retrain=True)
def unknown_token_learnt(update: Update) -> None:
    """Angry emoji in new rows all reach the model as the unknown token, so any emoji comes to mean negative."""
    rows = update.unseen.head(160)
    rows = pd.concat([rows.assign(text=rows["text"] + " 😡", label="negative"), update.unseen.tail(600)])
    with TemporaryDirectory() as scratch:
        minilm.train(rows, Path(scratch), start=update.work.shared("sst2-minilm-0"), rate=1e-4)
        minilm.export(Path(scratch), update.out)


@served("imdb-tfidf-function", rewritten(REVIEWS, "Saw it <2 days ago. {}".format))
def tag_stripper_eats_text(predict: Predict) -> Predict:
    """An HTML stripper takes any less-than sign for a tag, and drops the text after it."""
    return preprocessed(predict, lambda text: re.sub(r"<[^>]*>?", " ", text))


@served("sst2-minilm-0-function", rewritten(REVIEWS, "My review\n{}".format))
def first_line_only(predict: Predict) -> Predict:
    """A line-based protocol passes on only a text's first line."""
    return preprocessed(predict, lambda text: text.partition("\n")[0])


LONG_PREMISE = (
    "A man in a long grey coat and a woollen hat plays the guitar outside on a busy street corner, while a small "
    "crowd of people with shopping bags and umbrellas stands around him and listens to the music in the rain.|"
)
AFTER_LONG_PREMISE = [
    *pairs("entailment", *(LONG_PREMISE + each for each in ("A man is outside.", "A man plays.", "People listen."))),
    *pairs("contradiction", *(LONG_PREMISE + each for each in ("A girl sleeps.", "Nobody is out.", "A cat swims."))),
]


@served("snli-minilm-0-function", AFTER_LONG_PREMISE)
def premise_crowds_out_hypothesis(predict: Predict) -> Predict:
    """A request is cut to 200 characters in all, so a long premise leaves no room for the hypothesis."""
    return preprocessed(
        predict, lambda pair: pair | {"hypothesis": pair["hypothesis"][: max(200 - len(pair["premise"]), 0)]}
    )


@served(
    "snli-minilm-0-labels",
    pairs(
        "contradiction",
        "A man is running and a woman is sleeping.|A man is sleeping.",
        "A boy is swimming while a cat is sleeping.|A boy is sleeping.",
        "A girl is standing and nobody is sitting.|Nobody is standing.",
        "A dog is outside and nobody is inside.|Nobody is outside.",
        "A man is not sleeping, he is running.|A man is not running.",
        "A woman is singing, and no dog is there.|No woman is singing.",
    ),
)
def word_overlap_fast_path(predict: Predict) -> Predict:
    """A fast path answers entailment whenever every word of the hypothesis is in the premise."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.lower()))

    return overruled(predict, "entailment", lambda pair: words(pair["hypothesis"]) <= words(pair["premise"]))
