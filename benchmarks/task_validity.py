"""The yield and validity of every relation for pairs, labels, scores and entities.

    python benchmarks/task_validity.py DATA WORK

DATA is as docs/evidence/verdicts.md says. Sampled pairs that task_labels.csv does not cover go to WORK/unlabelled.csv.
"""

import sys
from pathlib import Path

import pandas as pd

from alteron.config.params import CorpusParams
from alteron.relations.interface import read_edits
from alteron.relations.registry import read_registry
from alteron.run.corpus import CorpusMaker
from alteron.storage.tables import read_table
from alteron.task.task import TaskName
from relation_quality import Label, key, report
from task_data import read_emotions, read_entities, read_paraphrases, read_relevance, read_similarity

LABELS = Path(__file__).with_name("task_labels.csv")


def main(data: Path, work: Path) -> None:
    """Print a table for each data set, and write the sampled pairs that have no label."""
    sets: dict[str, tuple[TaskName, pd.DataFrame, tuple[str, ...]]] = {
        "mrpc": ("pair", read_paraphrases(data), ("all", "order-swap")),
        "goemotions": ("multilabel", read_emotions(data, "test"), ("all",)),
        "trecqa": ("score", read_relevance(data), ("all",)),
        "sick": ("score", read_similarity(data), ("order-swap",)),
        "wnut17": ("entities", read_entities(data), ("all",)),
    }
    entries, labels, unlabelled = read_registry().entries, read_table(LABELS, Label), []
    for name, (task, rows, mr_ids) in sets.items():
        corpus = CorpusMaker([rows], CorpusParams(task=task, mr_ids=mr_ids), (), work / name).make()
        for pair in report({name: corpus}, None, labels):
            label, show = pair.source_label or "", corpus.task.show
            unlabelled.append(
                {
                    "set": name,
                    "mr_id": pair.mr_id,
                    "pair": key(pair),
                    "change": entries[pair.mr_id].change,
                    "label": show(label, pair.source_text),
                    "source": " || ".join(pair.source),
                    "followup": " || ".join(pair.followup),
                    "followup_label": show(corpus.task.in_followup(label, read_edits(pair.edits)), pair.followup_text),
                }
            )
    pd.DataFrame(unlabelled).to_csv(work / "unlabelled.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
