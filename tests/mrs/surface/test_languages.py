"""The relations in other languages than English."""

from unicodedata import normalize

import pandas as pd
import pytest

import alteron
from pairs import followups, possible, skip_reason, variants


@pytest.mark.parametrize(
    ("language", "word", "at", "keys"),
    [
        ("de", "zufrieden", 0, "tugh"),
        ("fr", "agréablement", 0, "zq"),
        ("ru", "отличный", 0, "рлгшть"),
        ("ar", "ممتازة", 4, "وظمك"),
        ("tr", "teşekkürler", 2, "lipğç"),
        ("id", "mengecewakan", 7, "qeas"),
    ],
)
def test_a_wrong_key_is_a_neighbour_on_the_languages_own_keyboard(language, word, at, keys):
    struck = {typo[at] for typo in possible("keyboard-typo", word, language=language, seeds=100)} - {word[at]}
    assert len(struck) > 1
    assert struck <= set(keys)


@pytest.mark.parametrize(
    ("mr_id", "language", "text", "made", "never"),
    [
        ("char-swap", "de", "leid", "elid", "lied"),
        ("char-drop", "de", "schreiben", "schriben", "schreien"),
        ("char-repeat", "es", "pero", "ppero", "perro"),
        ("char-drop", "el", "υπέροχο", "υπέρχο", "πέροχο"),
        ("char-swap", "pl", "wspaniały", "wpsaniały", "swpaniały"),
        ("space-injection", "de", "nichtig", "nic htig", "nicht ig"),
        ("space-injection", "ar", "لاعبين", "لاعبي ن", "لا عبين"),
    ],
)
def test_a_slip_makes_no_other_word_of_the_language(mr_id, language, text, made, never):
    found = possible(mr_id, text, language=language, seeds=60)
    assert made in found
    assert never not in found


def test_no_letter_is_dropped_from_a_script_without_vowels():
    assert "no slip leaves" in skip_reason("char-drop", "المطلوب", language="ar")


@pytest.mark.parametrize(("language", "text"), [("zh", "这家的面条很香汤也很浓"), ("hi", "खूबसूरती"), ("pl", "nie ma")])
def test_a_typo_needs_a_long_enough_word_of_an_alphabet(language, text):
    assert "no ordinary word" in skip_reason("char-swap", text, language=language)


@pytest.mark.parametrize(
    ("mr_id", "language", "text", "expected"),
    [
        ("accents", "de", "Übel süß, aber schön", ["Ubel suss, aber schön", "Uebel suess, aber schoen"]),
        ("accents", "fr", "Très déçu, où aller", ["Tres decu, où aller"]),
        ("accents", "pl", "Świetny był", ["Swietny byl"]),
        ("accents", "el", "πολύ καλό", ["πολυ καλο"]),
        ("accents", "uk", "гарний їх", []),
        ("accents", "de", "Gutes Essen", []),
        ("cjk-punctuation", "zh", "面条很香，汤也很浓。", ["面条很香,汤也很浓."]),
        ("cjk-punctuation", "zh", "太慢了,等了1.5小时!", ["太慢了，等了1.5小时！"]),
        ("cjk-punctuation", "ja", "高いが,うまい！", ["高いが,うまい!", "高いが、うまい！"]),
        ("cjk-punctuation", "zh", "打开客厅的灯", ["打开客厅的灯。"]),
        ("cjk-punctuation", "zh", "好吃吗", []),
        ("cjk-punctuation", "zh", "还行...不错:)", []),
        ("character-width", "zh", "等了1.5小时，ＡＰＰ很卡", ["等了１．５小时，ＡＰＰ很卡", "等了1.5小时，APP很卡"]),
        ("character-width", "ja", "ガイドとｻｰﾋﾞｽ", ["ガイドとサービス", "ｶﾞｲﾄﾞとｻｰﾋﾞｽ"]),
    ],
)
def test_the_same_text_in_another_form(mr_id, language, text, expected):
    assert followups(mr_id, text, language=language) == expected


def test_arabic_marks_are_left_out_and_added():
    assert variants("optional-marks", "أنا فـي حبٍ", language="ar") == {
        "stripped": {"أنا في حب"},
        "plain-alef": {"انا فـي حبٍ"},
        "vowelled": {"أَنَا فـي حبٍ"},
    }


def test_a_tatweel_goes_only_between_letters_that_join():
    assert possible("optional-marks", "والله سلام وردة", language="ar") == {"والله سـلام وردة"}


def _blocks(mr_id, language, template, good, bad, sound):
    """Tell whether losing the preprocessing `sound` blocks, in a model that knows each source by heart."""
    labels = {template.format(word, n): name for name, word in (("good", good), ("bad", bad)) for n in range(20)}

    def model(prepare):
        known = {prepare(text): label for text, label in labels.items()}
        return lambda texts: [known.get(prepare(text), "bad") for text in texts]

    data = pd.DataFrame(labels.items(), columns=["text", "label"])
    result = alteron.check(data, model(sound), model(str), task="topic", mr_ids=mr_id, language=language, search=False)
    assert result.guards.set_index("measure").loc["accuracy", "rate_new"] == 1
    return result.relations["status"].tolist() == ["blocked"]


def test_cjk_punctuation_catches_a_model_that_no_longer_folds_widths(run):
    assert _blocks("cjk-punctuation", "zh", "面条{}，{}号桌", "很香", "太咸", lambda text: normalize("NFKC", text))


def test_character_width_catches_a_model_that_no_longer_folds_widths(run):
    assert _blocks("character-width", "zh", "面条{}，{}号桌", "很香", "太咸", lambda text: normalize("NFKC", text))


def test_optional_marks_catches_a_model_that_no_longer_removes_them(run):
    marks = dict.fromkeys([0x640, *range(0x64B, 0x653)])
    assert _blocks("optional-marks", "ar", "الفندق {} {}", "جميل", "قديم", lambda text: text.translate(marks))
