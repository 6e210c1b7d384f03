"""A very long text gets less work."""

import pytest

import toy


@pytest.mark.parametrize(
    ("length", "paired", "reason"),
    [
        (200, {"contractions", "greeting", "capitalization"}, ""),
        (20_100, {"greeting", "capitalization"}, "a text of over 20,000 characters is not parsed"),
        (100_100, {"capitalization"}, "a text of over 100,000 characters gets only the relations that block"),
    ],
)
def test_the_relations_that_a_text_gets_depend_on_its_length(run, length, paired, reason):
    long = ("It does not work at all. " * (length // 25)).strip()
    toy.write_csv("data.csv", [(long, "negative"), ("We do not mind it.", "positive")])
    mr_ids = ["contractions", "greeting", "capitalization"]
    run(f"alteron corpus generate --sa-source data.csv --mr-ids {' '.join(mr_ids)} --output-dir corpus", 0)
    sources = {
        mr_id: info["n_sources"] for mr_id, info in toy.read_json("corpus/corpus_manifest.json")["relations"].items()
    }
    assert sources == {mr_id: 2 if mr_id in paired else 1 for mr_id in mr_ids}
    assert not reason or reason in {row["reason"] for row in toy.read_csv("corpus/rejection_log.csv")}
