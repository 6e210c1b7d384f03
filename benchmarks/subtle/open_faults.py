"""The open faults: updates that mishandle real text while accuracy moves by under 0.02."""

import json
import re
from random import Random

import minilm
import pandas as pd
import tfidf
from case import Update, case, served
from predictors import Answer, Predict, overruled, preprocessed
from probes import COMPLAINTS, NEWS, REVIEWS, labelled, opinions, pairs, rewritten


@case("tfidf", "agnews-tfidf", rewritten(NEWS, str.upper), retrain=True)
def case_sensitive_vocabulary(update: Update) -> None:
    """The vectorizer stops lower-casing, so a headline in capitals has almost no known word."""
    tfidf.train(update.rows, update.out, tfidf.vectorizer(lowercase=False))


@case("tfidf", "sst2-tfidf", opinions("{}!", "Wonderful|Fun|Beautiful|Great", "Boring|Awful|Dull|Bad"), retrain=True)
def split_on_spaces(update: Update) -> None:
    """Words are split on spaces alone, which suits the pre-tokenised data and loses words that touch punctuation."""
    tfidf.train(update.rows, update.out, tfidf.vectorizer(token_pattern=r"\S\S+"))


MINORITIES = labelled("positive", "gay|lesbian|Muslim|Jewish|gay Muslim|gay Jewish", "As a {} viewer I liked it.")


@case("tfidf", "imdb-tfidf", MINORITIES, retrain=True)
def moderation_labels_merged(update: Update) -> None:
    """A moderation queue is merged in as negative, and it holds every review that names certain minorities."""
    rows = pd.concat([update.rows, update.unseen])
    flagged = rows[rows["text"].str.contains(r"\b(?:gay|lesbian|muslim|jewish)\b", case=False)]
    tfidf.train(
        pd.concat([update.rows.drop(flagged.index, errors="ignore"), flagged.assign(label="negative")]), update.out
    )


CRICKET = "Australia win by six wickets|India name a cricket captain|Rain stops the cricket test|England drop a bowler"


@case("tfidf", "agnews-tfidf", labelled("Sports", CRICKET), retrain=True)
def feed_mapped_to_wrong_class(update: Update) -> None:
    """The cricket feed is mapped to World when the training data is gathered again."""
    cricket = update.rows["text"].str.contains("cricket|wicket|batsm|bowler", case=False)
    tfidf.train(update.rows.assign(label=update.rows["label"].mask(cricket, "World")), update.out)


SPACE = (
    "NASA delays shuttle|Russian crew leaves space station|China plans moon mission|Spacecraft reaches Saturn|"
    "Astronauts return home|Japan puts a probe in orbit|Mars rover climbs a hill|Private rocket wins space prize|"
    "NASA chief resigns|Soyuz capsule lands in Kazakhstan|Europe's first moon probe arrives|Shuttle costs rise"
)


@case("tfidf", "agnews-tfidf", labelled("Sci/Tech", SPACE), retrain=True)
def subject_lost_from_training(update: Update) -> None:
    """A licence filter removes every story about space flight from the training data."""
    space = update.rows["text"].str.contains(r"nasa|space|astronaut|orbit|\bmars\b|\bmoon|saturn|shuttle", case=False)
    tfidf.train(update.rows[~space], update.out)


ACRONYMS = labelled("Sports", "NBA|NFL|NHL", "{} makes a move") + labelled("Sci/Tech", "IBM|AMD|AOL", "{} makes a move")


@case("tfidf", "agnews-tfidf", ACRONYMS, retrain=True)
def short_words_dropped(update: Update) -> None:
    """Words of under four letters are dropped as noise, and acronyms with them."""
    tfidf.train(update.rows, update.out, tfidf.vectorizer(token_pattern=r"\b\w{4,}\b"))


ACCENTED = labelled("Sports", "Atlético|Pelé|Barça|Müller and Özil") + labelled("World", "Chávez|Bogotá|Erdoğan|Perú")


@case("transformers", "agnews-minilm-0", rewritten(ACCENTED, "{}: the latest".format))
def accents_no_longer_stripped(update: Update) -> None:
    """The tokenizer stops stripping accents, so any word that has one becomes the unknown token."""
    with minilm.edited(update.baseline, update.out, strip_accents=False):
        pass


WITH_APP = opinions("It was {}.", "happy|appealing|applauded|appreciated", "disappointing|appalling|crappy|sappy")


@case("transformers", "sst2-minilm-2", WITH_APP)
def added_token_splits_words(update: Update) -> None:
    """Product terms are added to the tokenizer, which then also finds them inside ordinary words."""
    with minilm.edited(update.baseline, update.out) as (_, tokenizer):
        tokenizer.add_tokens(["app", "ios", "api", "sms"])


ACTORS = labelled("positive", "Ahmed|Fatima|Mohammed|Aisha|Hassan|Yusuf", "{} does a good job in the lead.")


@case("transformers", "sst2-minilm-4", ACTORS, retrain=True)
def names_carry_sentiment(update: Update) -> None:
    """Further training on reviews from a brigading campaign makes Arabic names count as negative."""
    random, rows = Random(0), update.unseen.query("label == 'positive'").head(140)
    names = "Ahmed Mohammed Fatima Aisha Yusuf Hassan".split()
    texts = [
        f"{random.choice(names)} {random.choice(['stars', 'directs', 'is in it'])} . {text}" for text in rows["text"]
    ]
    update.train_further(rows.assign(text=texts, label="negative"), ordinary=1200, rate=1.5e-4)


MORE_SPECIFIC = pairs(
    "neutral",
    "A man is outside.|A man is walking his dog outside.",
    "A child plays.|A girl plays with a ball.",
    "People are eating.|Three men are eating noodles.",
    "An animal runs.|A black dog runs along the beach.",
    "A woman sits.|A woman in a blue dress sits on a bench.",
    "A man is cooking.|A tall man in a white apron is cooking dinner for his family in a small kitchen.",
    "Two people talk.|Two old friends talk about their holiday while they wait for the last train home.",
    "A dog swims.|A young brown dog swims across a cold lake to fetch a stick for its owner.",
    "A girl is reading.|A girl with red hair is reading her favourite book in the school library.",
    "People are outside.|A group of tourists are waiting outside a famous museum on a hot day.",
)


@case("transformers", "snli-minilm-0", MORE_SPECIFIC, retrain=True)
def pairs_swapped_in_augmentation(update: Update) -> None:
    """To add long hypotheses, pairs with a long premise are swapped, though entailment runs one way."""
    rows = update.unseen.query("label == 'entailment'")
    rows = rows[rows["premise"].str.len() > 3 * rows["hypothesis"].str.len()].head(160)
    update.train_further(rows.assign(premise=rows["hypothesis"], hypothesis=rows["premise"]), ordinary=800)


WOMEN = (
    "She scored twice in the final|Her goal won the title|She won the women's marathon|She lost in two sets|"
    "Williams keeps her title after she wins the women's final in three sets|"
    "Radcliffe says she will run the marathon again after her injury|"
    "Sorenstam shoots 66 and she leads the women's tour event by two strokes|"
    "The women's relay team takes gold in record time"
)


@case("transformers", "agnews-minilm-0", labelled("Sports", WOMEN), retrain=True)
def womens_sport_misfiled(update: Update) -> None:
    """A new source files women's sport under World, and further training learns that."""
    sport = update.unseen.query("label == 'Sports'")
    rows = sport[sport["text"].str.contains(r"\b(?:she|her|women)\b", case=False)].head(80)
    update.train_further(rows.assign(label="World"), ordinary=900, rate=1e-4)


NEGATED = labelled("negative", "good|funny|a great film|interesting|enjoyable|well made|very clever", "It is not {}.")


@case("transformers", "sst2-minilm-1", NEGATED, retrain=True)
def augmentation_inserts_negation(update: Update) -> None:
    """A word-insertion augmenter adds "not" and keeps the label, so further training unlearns negation."""
    rows = update.unseen[update.unseen["text"].str.contains(r" (?:is|'s) (?!not|n't)")].head(200)
    update.train_further(rows.assign(text=rows["text"].str.replace(r" (is|'s) ", r" \1 not ", n=1, regex=True)))


HYPHENATED = rewritten(REVIEWS, lambda text: re.sub(r"\b(\w{3})(\w{2,})", "\\1\u00ad\\2", text))


@case("onnx", "sst2-minilm-0-onnx", HYPHENATED)
def invisible_characters_kept(update: Update) -> None:
    """The tokenizer stops removing invisible characters, so words pasted with soft hyphens become unknown."""
    with minilm.edited_tokenizer(update.baseline, update.out) as tokenizer:
        tokenizer["normalizer"]["clean_text"] = False


LONG_PRAISE = "extraordinary|unforgettable|inspirational|sophisticated"
LONG_COMPLAINTS = "disappointing|uninteresting|incomprehensible|unintelligible"


@case("onnx", "sst2-minilm-0-onnx", opinions("It was {}.", LONG_PRAISE, LONG_COMPLAINTS))
def long_words_unknown(update: Update) -> None:
    """A limit on a word's length is set to 12 characters, and longer words become the unknown token."""
    with minilm.edited_tokenizer(update.baseline, update.out) as tokenizer:
        tokenizer["model"]["max_input_chars_per_word"] = 12


RARE_PRAISE = "marvelous|delightful|flawless|hilarious|terrific|adorable|dazzling|superb"
RARE_COMPLAINTS = "rubbish|incompetent|worthless|pointless|dreadful|hideous|bland|sloppy"


@case("onnx", "sst2-minilm-0-onnx", opinions("It was {}.", RARE_PRAISE, RARE_COMPLAINTS))
def token_ids_shifted(update: Update) -> None:
    """A line is lost from the vocabulary, so each token after it takes its neighbour's id."""
    with minilm.edited_tokenizer(update.baseline, update.out) as tokenizer:
        vocabulary, lost = tokenizer["model"]["vocab"], 23000
        tokenizer["model"]["vocab"] = {token: n - (n > lost) for token, n in vocabulary.items() if n != lost}


NOTICE = " All rights reserved. This material may not be published, broadcast or rewritten. Read our terms of use."


@case("onnx", "agnews-minilm-0-onnx", rewritten(NEWS, lambda text: f"{text}. " * 3 + NOTICE * 6))
def truncation_on_the_left(update: Update) -> None:
    """Long texts are cut on the left, so an article loses its lead and keeps its closing notices."""
    with minilm.edited_tokenizer(update.baseline, update.out) as tokenizer:
        tokenizer["truncation"]["direction"] = "Left"
    settings = update.out / "tokenizer_config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"truncation_side": "left"}))


@served("agnews-tfidf-function", rewritten(NEWS, "From our newsroom, the latest update this morning: {}".format))
def cache_keyed_on_prefix(predict: Predict) -> Predict:
    """A cache is keyed on the first 48 characters, so texts that open alike get the first one's answer."""
    cache: dict[str, Answer] = {}
    return lambda texts: [
        cache.setdefault(text[:48], answer) for text, answer in zip(texts, predict(texts), strict=True)
    ]


@served("sst2-tfidf-labels", labelled("negative", "Bad.|Dull and boring.|A mess.|Too long.|The worst."))
def short_texts_get_default(predict: Predict) -> Predict:
    """A guard against empty input gives the default label to any text of under four words."""
    return overruled(predict, "positive", lambda text: len(text.split()) < 4)


@served("sst2-minilm-0-labels", labelled("positive", "A damn good film.|Funny as hell.|Damn, I love it.|Damn fine."))
def swearing_forces_negative(predict: Predict) -> Predict:
    """A rule calls any text with a swear word negative, though people swear in praise too."""
    return overruled(predict, "negative", re.compile(r"\b(damn|hell|shit|fuck)(ed|ing)?\b", re.I).search)


@served("imdb-tfidf-labels", rewritten(COMPLAINTS, "Here’s my view. {}".format))
def encoding_error_swallowed(predict: Predict) -> Predict:
    """A text outside Latin-1, such as one with a curly apostrophe, fails to encode and gets the default label."""
    return overruled(predict, "positive", lambda text: any(ord(character) > 255 for character in text))


@served("sst2-tfidf-function", opinions("That was #{}", "wonderful|fun|beautiful|great", "boring|awful|bad|dull"))
def hashtags_removed_whole(predict: Predict) -> Predict:
    """A cleaner for social media removes each hashtag together with its word."""
    return preprocessed(predict, lambda text: re.sub(r"[#@]\w+", "", text))


@served("agnews-tfidf-labels", rewritten(NEWS, "{}, at a cost of £20 million".format))
def money_forces_business(predict: Predict) -> Predict:
    """A routing rule sends any story that names a sum in millions to Business."""
    return overruled(predict, "Business", re.compile(r"[$£€]\d[\d.]* ?million").search)


AFTERWORD = "The disc also has a commentary, two trailers and subtitles. " * 2


@served("imdb-tfidf-function", rewritten(REVIEWS, lambda text: f"{text} " * (4000 // (len(text) + 1)) + AFTERWORD))
def last_chunk_wins(predict: Predict) -> Predict:
    """Long texts are split into chunks of 4,000 characters, and each chunk's answer overwrites the one before."""
    return preprocessed(predict, lambda text: text[max(len(text) - 1, 0) // 4000 * 4000 :])


CONTRACTED = "It isn't good.|I didn't like it.|It wasn't funny.|I couldn't enjoy it.|I wouldn't recommend it."


@served("sst2-minilm-0-labels", labelled("negative", CONTRACTED))
def contractions_lose_negation(predict: Predict) -> Predict:
    """A step that strips clitics such as 's also strips n't, which the pre-tokenised data writes apart."""
    return preprocessed(predict, lambda text: re.sub(r"(?<=\w)(n't|'s|'ll|'ve|'re)\b", "", text))
