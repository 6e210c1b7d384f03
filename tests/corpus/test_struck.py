"""A pair that a reviewer strikes out stays out."""

import shutil
from pathlib import Path

import pytest

import toy

ROWS = [('=Fine\nfilm, "really" it\'s', "a"), ("Dull film", "b"), ("Long film", "b")]
STRUCK = Path("mrs/struck.csv")


@pytest.fixture
def generate(run):
    toy.write_csv("data.csv", [(at, *row) for at, row in enumerate(ROWS)], ("id", "text", "label"))
    STRUCK.parent.mkdir()

    def call(flags="", data="data.csv"):
        return run(f"alteron corpus generate --topic-source {data} --mr-ids generic --output-dir corpus {flags}")

    return call


def paired(mr_id):
    return sorted((row["source_text"][-9:], row["variant"]) for row in toy.read_csv(f"corpus/{mr_id}.csv"))


def test_pasted_rows_stay_out_under_a_new_seed_and_new_ids(generate):
    generate()
    shutil.copy("corpus/samples/keyboard-typo.csv", STRUCK)
    STRUCK.write_bytes(
        b"\xef\xbb\xbf" + STRUCK.read_bytes().replace(b"Fine\n", b"Fine\r\n").replace(b"it's", "it’s".encode())
    )
    toy.write_csv("more.csv", [("Other film", "a")])
    result = generate("--seed 7", "more.csv data.csv")
    assert "Pairs struck out by mrs/struck.csv: keyboard-typo 3." in result.err
    assert paired("keyboard-typo") == [("ther film", "")]
    assert len(paired("space-injection")) == 4


def test_a_row_can_name_an_id_a_variant_and_a_reason(generate):
    STRUCK.write_text("MR_ID, input_id,variant,reason\ncapitalization,0,,\ncapitalization,1,upper,Reads as anger\n")
    assert "no pair matches" not in generate().err
    assert paired("capitalization") == [("Dull film", "lower"), ("Long film", "lower"), ("Long film", "upper")]
    log = {(row["input_id"], row["step"], row["reason"]) for row in toy.read_csv("corpus/rejection_log.csv")}
    assert log == {("0", "struck", "struck out by a reviewer"), ("1", "struck", "Reads as anger")}


def test_a_strike_outlasts_a_seed_that_gives_other_variants(run, generate):
    command = "alteron corpus generate --topic-source data.csv --mr-ids invisible-characters --output-dir corpus"
    run(command, 0)
    shutil.copy("corpus/samples/invisible-characters.csv", STRUCK)
    for seed in range(4):
        run(f"{command} --seed {seed}", 0)
        assert paired("invisible-characters") == []


def test_a_row_that_strikes_nothing_is_named(generate):
    STRUCK.write_text("mr_id,source_text,input_id\ncapitalization,Gone,1\nnegation,Not selected,\n")
    assert "mrs/struck.csv: no pair matches line 2. " in generate().err
    assert len(paired("capitalization")) == 6


@pytest.mark.parametrize("content", ["", "mr_id,source_text\n"])
def test_an_empty_file_strikes_nothing(generate, content):
    STRUCK.write_text(content)
    assert generate().code == 0
    assert len(paired("capitalization")) == 6


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("capitalization,Dull film\n", "needs the columns mr_id, and source_text or input_id"),
        ("mr_id,source_text\ncapitalisation,Dull film\n", "line 2: unknown relation 'capitalisation'"),
        ("mr_id,source_text\ncapitalization,\n", "line 2: names no source"),
    ],
)
def test_a_bad_file_exits_2(generate, content, message):
    STRUCK.write_text(content)
    generate().failed_with(message)


def test_a_strike_reruns_the_pipeline(project):
    [row, *_] = toy.read_csv(project.root / "data/corpus/capitalization.csv")
    (project.root / STRUCK).write_text(f"mr_id,input_id\ncapitalization,{row['input_id']}\n")
    assert "corpus" in project.repro(up_to="corpus")
    assert row["input_id"] not in (project.root / "data/corpus/capitalization.csv").read_text()
