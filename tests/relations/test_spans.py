"""What no relation may edit."""

from time import process_time

import pytest

from alteron.corpus import Edit, Example
from alteron.relations.interface import apply_edits
from alteron.relations.spans import check_whole_characters, words
from pairs import REGISTRY, possible

ADDRESSES = r"""
    https://example.com/Some/Path?query=Value  www.Example.org/Films  shop.example.de  example.ly/offer
    пример.рф/помощь  localhost:8080/admin  192.0.2.1:3000/status  Someone.Else@example.com  o'brien@example.com
    @SomeHandle  @jane.doe  @build-team  @ann@example.social  @张三  #FilmNight  #A10-XK  r/films  $ACME
    /etc/hosts  /login  ~/.bashrc  src/views/Header.tsx  report.final.xlsx  \\server\public
""".split()
IDENTIFIERS = """
    snake_Case_name  camelCase  toJSON  KeyError  java.lang.Thread  std::vector  print(value)  debug=true  --dry-run
    ${PATH}  %APPDATA%  {{customer}}  ORD-2024-ABCD  v2.3.1-beta  1.4.0-rc.1  a3f9c2b  0x8007000e
    550e8400-face-41d4-a716-446655440000
""".split()
MARKUP = [
    '<span class="Large">',
    '<a title="a > b c">',
    "<!DOCTYPE html>",
    '<?xml version="1.0"?>',
    "&hellip;",
    "[url=page]",
    "](page-two)",
    ":tada:",
    "xD",
]
PLACEHOLDERS = [
    *"[NAME] [SEP] [/INST] [number] [Name_1] [[user]] [微笑] |LBR| <|endoftext|> %s %1$s %(count)d".split(),
    *("[FIRST NAME]", "[**Last Name 12**]", r"\n", r"\r\n", r"\t", r"\u00e9", r"\xa0"),
]
CODE = [
    r"C:\Program Files\Acme\setup",
    "`print('hello there')`",
    "<code>print it</code>",
    '{"user": {"name": "Ann Lee", "roles": ["admin"]}}',
    "~~~\nprint it\n~~~",
    pytest.param("```\n" + "print it\n" * 1000 + "```", id="long block"),
    'Traceback (most recent call last):\r\n  File "a", line 1\r\n    return total\r\nKeyError: no such key',
    "\tat Object.render (index:10:5)",
]


def editable(text):
    return [word[0] for word in words(text)]


@pytest.mark.parametrize("kept", ADDRESSES + IDENTIFIERS + MARKUP + PLACEHOLDERS + CODE)
def test_protected(kept):
    assert editable(f"Lovely\n{kept}\nindeed") == ["Lovely", "indeed"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("请看https://example.com/Help，质量很差", ["质量很差"]),
        ("谢谢 @Ann的推荐，很好", ["谢谢", "很好"]),
        ("谢谢@Ann，很好", ["谢谢", "很好"]),
        ("Awful...www.example.info/Some", ["Awful"]),
        ("Ask @ann; she knows", ["Ask", "she", "knows"]),
        ("Cut off:\n```\nprint it", ["Cut", "off"]),
    ],
)
def test_where_a_protected_span_starts_and_ends(text, expected):
    assert editable(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "good and/or bad/ugly/dull",
        "Fine.It ends.Really",
        "the item(s) by Ann(the lead)",
        "McDonald on YouTube with an iPhone",
        "the F-16 of the 1990s in the U.S.",
        "``one'' and `two' or `three'",
        "I don`t and can`t",
        "slow--and dull {in my view}",
        "a decade defaced",
        "it [the film] is 100%dull | or|not",
    ],
)
def test_prose_is_editable(text):
    assert "".join(editable(text)) == "".join(filter(str.isalnum, text))


@pytest.mark.parametrize(
    "mr_id", [mr_id for mr_id, entry in REGISTRY.entries.items() if entry.language == "any" and "topic" in entry.tasks]
)
def test_relations_edit_around_what_is_protected(mr_id):
    kept = 'https://example.com/office?a=1&B=2 @cafe_fan <a href="fine"> {"size": "it\'s big"}'
    results = possible(mr_id, f"Lovely {kept} little fish, isn't it.", seeds=5)
    assert results
    assert all(kept in text for text in results)


@pytest.mark.parametrize("mr_id", ["space-injection", "capitalization", "keyboard-typo", "speech-style"])
@pytest.mark.parametrize("kept", ["[NAME]", "[number]", "|LBR|", r"\n"])
def test_placeholders_and_escapes_stay_byte_for_byte(mr_id, kept):
    results = possible(mr_id, f"The soup was cold.{kept}The waiter shrugged at {kept} and left.", seeds=8)
    assert results
    assert all(text.count(kept) == 2 for text in results)


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "a/", "A-", "{", '{"a":', "<code>", "<!--", '<a b="', "好", "🇫🇷"])
def test_a_long_run_takes_linear_time(unit):
    text = unit * (50_000 // len(unit))
    start = process_time()
    words(text)
    check_whole_characters(Example("topic", "any", (text,)), apply_edits((text,), [Edit(0, 0, " ")]))
    assert process_time() - start < 2


@pytest.mark.parametrize(("at", "splits"), [(1, True), (2, False), (3, True), (4, False), (5, True)])
def test_a_row_of_flags_parts_only_between_flags(at, splits):
    example = Example("topic", "any", ("🇫🇷🇩🇪🇯🇵",))
    assert bool(check_whole_characters(example, apply_edits(example.texts, [Edit(at, at, " ")]))) == splits
