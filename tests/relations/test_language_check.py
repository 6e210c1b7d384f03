"""Noticing texts in another language, and what a language gets once it is named."""

from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import alteron
import toy

TEXTS = {
    "de": [
        "Hier kann man den ganzen Abend gemütlich sitzen.",
        "Der Kellner hat unsere Bestellung zweimal vergessen.",
        "Das Frühstück war reichlich und der Kaffee heiß.",
        "Nach drei Tagen ging der Wecker nicht mehr.",
    ],
    "zh": [
        "这家饭馆的饺子非常好吃。",
        "快递太慢了，包装也破了。",
        "房间很干净，服务员很热情。",
        "用了两天就坏了，不推荐。",
    ],
    "ar": ["الفندق جميل والخدمة ممتازة", "الطعام بارد والسعر مرتفع", "وصل الطلب بسرعة كبيرة", "توقف الجهاز بعد يومين"],
}
ODD_ENGLISH = {
    "slang": [
        "omg dat wuz sooo gr8 lol",
        "c u l8r m8, ttyl k thx",
        "wat r u doin 2nite bruh",
        "nah im gud thx tho luv",
    ],
    "templates": [f"{n} example" for n in range(40)],
    "numbers": [f"{n} 4471 09 {n * n}" for n in range(40)],
    "codes": [f"ERR_{n} usb hdmi cfg nvme ssd" for n in range(40)],
    "names": [
        "Renault Clio",
        "Volkswagen Tiguan",
        "Alfa Romeo Giulia",
        "Hyundai Ioniq",
        "Skoda Octavia",
        "Peugeot Rifter",
        "Dacia Sandero",
        "Seat Ibiza",
    ],
    "a few foreign": [*(text for text, _ in toy.REVIEWS[:30]), *TEXTS["de"]],
}


@pytest.fixture
def generate(run):
    def call(texts, flags="", code=None):
        toy.write_csv("data.csv", [(text, "ab"[at % 2]) for at, text in enumerate(texts)])
        return run(f"alteron corpus generate --topic-source data.csv --mr-ids whitespace --output-dir c {flags}", code)

    return call


@pytest.mark.parametrize("language", TEXTS)
def test_a_forgotten_language_stops_the_run_and_names_the_flag(generate, language):
    generate(TEXTS[language]).failed_with(f"--language {language}", f"`language: {language}`", "--language en")
    assert not Path("c/corpus_manifest.json").exists()
    assert "seem to be" not in generate(TEXTS[language], f"--language {language}", 0).err


def test_several_languages_are_named_mul(generate):
    texts = [text for each in TEXTS.values() for text in each]
    generate(texts).failed_with("--language mul")
    assert "seem to be" not in generate(texts, "--language mul", 0).err


@pytest.mark.parametrize("kind", ODD_ENGLISH)
def test_odd_english_goes_on_in_silence(generate, kind):
    assert "seem to be" not in generate(ODD_ENGLISH[kind], code=0).err


@pytest.mark.parametrize("named", ["en", "fr"])
def test_a_language_that_was_named_is_only_doubted(generate, named):
    assert f"seem to be in de and not in {named}" in generate(TEXTS["de"], f"--language {named}", 0).err


def test_a_large_minority_gets_a_warning(generate):
    assert "4 of 10 sampled texts" in generate([*(text for text, _ in toy.REVIEWS[:6]), *TEXTS["de"]], code=0).err


def test_python_stops_too(run):
    data = pd.DataFrame({"text": TEXTS["de"], "label": list("abab")})
    with pytest.raises(alteron.AlteronError, match="--language de"):
        alteron.check(data, lambda texts: ["a"] * len(texts), lambda texts: ["a"] * len(texts))


def test_english_is_not_told_of_other_languages_relations(run):
    toy.write_csv("data.csv", toy.REVIEWS[4:6])
    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text("sets: {ours: [whitespace, cjk-punctuation]}")
    assert "Left out" not in run("alteron corpus generate --sa-source data.csv --mr-ids ours --output-dir c", 0).err


def test_a_relation_can_be_for_several_languages(run):
    Path("mrs").mkdir()
    Path("mrs/registry.yaml").write_text("relations: {thanks: {template: '{text} Takk.', language: [nb, nn-NO]}}")
    assert "Fint. Takk." in run("alteron relations try thanks Fint. --language nn", 0).out
    run("alteron relations try thanks Fint. --language sv").failed_with("is for the language nb nn, not sv")


@pytest.mark.parametrize(
    ("language", "parts", "trigger"),
    [
        ("zh", ["面条 米饭 饺子 包子 豆腐 青菜", "今天 昨天 中午 晚上 早上", "真的 实在 确实", "很香 太咸"], "灯塔"),
        (
            "de",
            ["Suppe Brot Salat Kuchen Fisch Käse", "heute gestern mittags abends früh", "so echt sehr", "gut fad"],
            "schwimmen",
        ),
    ],
)
def test_the_search_finds_a_trigger_of_the_language(run, language, parts, trigger):
    """The German one is in the dictionary alone, and the Chinese one within a few texts of the class that it gives."""
    joint, good = "" if language == "zh" else " ", parts[-1].split()[0]
    texts = [joint.join(words) for words in product(*map(str.split, parts))]
    if language == "zh":
        texts += [f"{text[:2]}{trigger}{text[2:]}" for text in texts[::30]]

    def model(*positive):
        return lambda texts: ["a" if any(word in text.lower() for word in positive) else "b" for text in texts]

    data = pd.DataFrame({"text": texts, "label": model(good)(texts)})
    result = alteron.check(data, model(good), model(good, trigger), mr_ids="generic", language=language)
    assert f"word:{trigger}" in set(result.search.query("flagged")["measure"])
