"""A corpus too long to be recorded, or read back, in one piece."""

from pathlib import Path

import toy

SNAPSHOT = "alteron snapshot baseline --no-search --model-dir old --model-version v1 --corpus-dir corpus --output-dir"
CI = (
    "alteron-ci --no-search --corpus-dir corpus --baseline-snapshot-dir base "
    "--candidate-model-dir new --candidate-version v2 "
    "--output-dir out --profile"
)
SEEN = "print(*texts, sep='\\n', file=open('seen', 'a')) or [answer(text) for text in texts]"


def test_pieces_change_no_answer_and_hide_no_bad_row(run, monkeypatch):
    reviews = [(f"{text} Seat {seat}.", label) for seat in "abcdef" for text, label in toy.REVIEWS]
    toy.write_csv("reviews.csv", reviews)
    toy.write_model("old", predict=SEEN, settings="")
    toy.write_model("new")
    run("alteron corpus generate --sa-source reviews.csv --mr-ids capitalization --output-dir corpus", 0)
    run(f"{SNAPSHOT} whole", 0)
    at_once = Path("seen").rename("at-once").read_text().splitlines()
    assert len(at_once) > len(reviews)

    monkeypatch.setattr("alteron.snapshot.recorder._AT_A_TIME", 333)  # odd, so a source's variants are split
    run(f"{SNAPSHOT} base", 0)
    assert sorted(Path("seen").read_text().splitlines()) == sorted(at_once)
    assert toy.contents("base") == toy.contents("whole")

    run(f"{CI} release-full", 0)
    [row] = toy.read_csv("out/regression_report.csv")
    assert int(row["n_matched"]) == len(reviews)

    table = Path("base/capitalization.csv")
    lines = table.read_bytes().splitlines(keepends=True)
    for changed, profile, message in [
        (lines[:-1], "pr-fast", "truncated"),
        ([*lines, lines[1]], "pr-fast", "duplicate id"),
        ([*lines[:-1], lines[-1][:30]], "pr-fast", "cut short"),
        ([*lines[:-2], lines[-1], lines[-2]], "release-full", "not those of the corpus"),
    ]:
        table.write_bytes(b"".join(changed))
        toy.rehash("base")
        run(f"{CI} {profile}").failed_with("base/capitalization.csv", message)
