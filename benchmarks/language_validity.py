"""The yield and validity of the relations in German, Chinese and Arabic.

    python benchmarks/language_validity.py DATA WORK

DATA is as language_data.py says. Sampled pairs that language_labels.csv does not cover go to WORK/unlabelled.csv.
"""

import sys
from pathlib import Path

import pandas as pd

from alteron.config.params import CorpusParams
from alteron.relations.registry import read_registry
from alteron.run.corpus import CorpusMaker
from alteron.storage.tables import read_table
from language_data import LANGUAGES, read_split
from relation_quality import SAMPLE, Label, key, report

LABELS = Path(__file__).with_name("language_labels.csv")


def main(data: Path, work: Path) -> None:
    registry, labels, unlabelled = read_registry(), read_table(LABELS, Label), []
    for language in LANGUAGES:
        params = CorpusParams(task="sentiment", language=language, mr_ids=("all",))
        corpus = CorpusMaker([read_split(data, language, "test")], params, (), work / language).make()
        reserve = None
        if scarce := tuple(mr_id for mr_id, info in corpus.manifest.relations.items() if info.n_sources < SAMPLE):
            params = params.model_copy(update={"mr_ids": scarce})
            reserve = CorpusMaker(
                [read_split(data, language, "train")], params, (), work / f"{language}-reserve"
            ).make()
        unlabelled += [
            {
                "language": language,
                "mr_id": pair.mr_id,
                "pair": key(pair),
                "change": registry.entries[pair.mr_id].change,
                "label": pair.source_label,
                "source": pair.source_text,
                "followup": pair.followup_text,
            }
            for pair in report({language: corpus}, reserve, labels)
        ]
    pd.DataFrame(unlabelled).to_csv(work / "unlabelled.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
