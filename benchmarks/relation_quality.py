"""Each relation's yield on real data, and its validity on a labelled random sample of its pairs.

    python benchmarks/relation_quality.py DATA WORK [VADER]

DATA holds sst2, imdb, snli, multinli and agnews, each a folder with an eval.csv. Corpora are made in WORK, and made
again when a relation changes. Sampled pairs that validity_labels.csv does not cover go to WORK/unlabelled.csv.
VADER is the folder of Hutto and Gilbert's rated texts. With it, a second table covers tweets and product reviews.
"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Literal

from alteron.config.params import CorpusParams
from alteron.config.policy import Config, resolve_policy
from alteron.corpus.records import Pair, Rejection
from alteron.corpus.store import REJECTIONS_FILE, Corpus, read_corpus
from alteron.pipeline.fingerprints import corpus_fingerprint
from alteron.relations.registry import read_registry
from alteron.run.corpus import CorpusMaker
from alteron.storage.hashing import hash_file, hash_value
from alteron.storage.tables import read_table, write_table
from alteron.task.tasks import TaskName

DATA_SETS: dict[str, TaskName] = {
    "sst2": "sentiment",
    "imdb": "sentiment",
    "snli": "nli",
    "multinli": "nli",
    "agnews": "topic",
}
# The last 200 tweets were made up to test a lexicon, and are left out.
INFORMAL_SETS = {
    "tweets": ("tweets_GroundTruth.txt", 4000),
    "products": ("amazonReviewSnippets_GroundTruth.txt", None),
}
INFORMAL_RELATIONS = ("gender-swap", "capitalization", "text-speak", "speech-style")
LABELS = Path(__file__).with_name("validity_labels.csv")
SAMPLE = 50

_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z])|(?:<br />)+")
_SENTENCE_WORDS = range(3, 26)


@dataclass(frozen=True)
class Label:
    """Names a pair by a hash, because the data sets' terms keep their text out of this repository."""

    mr_id: str
    draw: int
    """Which sample. A relation that is changed in the light of one sample is judged on the next."""
    pair: str
    verdict: Literal["valid", "ungrammatical", "expectation-fails"]


def key(pair: Pair) -> str:
    return hash_value([pair.source, pair.followup])[:12]


def draw_sample(pairs: Iterable[Sequence[Pair]], draw: int) -> list[Pair]:
    """One pair from each of up to 50 random sources, taken from the data sets in turn."""
    shuffled = []
    for rows in pairs:
        by_source = {pair.input_id: pair for pair in sorted(rows, key=lambda pair: hash_value([draw, key(pair)]))}
        shuffled.append(sorted(by_source.values(), key=lambda pair: hash_value([draw, pair.mr_id, pair.source])))
    return [pair for pair in chain.from_iterable(zip_longest(*shuffled)) if pair][:SAMPLE]


def build(source: Path, task: TaskName, work: Path, mr_ids: tuple[str, ...] = ("all",)) -> Path:
    fingerprint = [corpus_fingerprint(resolve_policy(Config(), "pr-fast")), hash_file(source), mr_ids]
    folder = work / hash_value(fingerprint)[:8]
    if not (folder / REJECTIONS_FILE).exists():
        CorpusMaker([source], CorpusParams(task=task, mr_ids=mr_ids), (), folder).make()
    return folder


def build_reserve(corpora: Mapping[str, Corpus], work: Path) -> Corpus:
    """Short sentences of the imdb reviews, each with its review's label, for relations that cannot fill a sample."""
    sources = Counter[str]()
    for corpus in corpora.values():
        sources.update({mr_id: info.n_sources for mr_id, info in corpus.manifest.relations.items()})
    scarce = tuple(mr_id for mr_id in corpora["imdb"].manifest.relations if sources[mr_id] < SAMPLE)
    path = work / "imdb-sentences.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "label"])
        for review in corpora["imdb"].sources:
            sentences = (text.strip() for text in _SENTENCE_BREAK.split(review.text))
            writer.writerows([text, review.label] for text in sentences if len(text.split()) in _SENTENCE_WORDS)
    return read_corpus(build(path, "sentiment", work, scarce))


def build_informal(vader: Path, name: str, work: Path) -> Corpus:
    """Return the corpus of one of VADER's sets. A mean rating between -1 and 1, on its scale of -4 to 4, is neutral.

    It takes the first row and every second one after it. The rules were written on the others.
    """
    file_name, n_rows = INFORMAL_SETS[name]
    path = work / f"{name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "label"])
        for line in (vader / file_name).read_text("utf-8").splitlines()[:n_rows:2]:
            _, rating, text = line.split("\t")
            side = "positive" if float(rating) > 0 else "negative"
            writer.writerow([text.strip(), side if abs(float(rating)) >= 1 else "neutral"])
    return read_corpus(build(path, "sentiment", work, INFORMAL_RELATIONS))


def sample_of(mr_id: str, draw: int, corpora: Iterable[Corpus], reserve: Corpus | None) -> tuple[list[Pair], bool]:
    """The sample, and whether it was filled up: from the reserve, and then with more variants of the same sources."""
    pairs = [corpus.pairs(mr_id) for corpus in corpora if mr_id in corpus.manifest.relations]
    sample = draw_sample(pairs, draw)
    if len(sample) == SAMPLE:
        return sample, False
    if reserve is not None and mr_id in reserve.manifest.relations:
        sample += draw_sample([reserve.pairs(mr_id)], draw)
    others = sorted({*chain.from_iterable(pairs)} - {*sample}, key=lambda pair: hash_value([draw, key(pair)]))
    return (sample + others)[:SAMPLE], reserve is not None


def report(corpora: Mapping[str, Corpus], reserve: Corpus | None, labels: Sequence[Label]) -> list[Pair]:
    """Print the table, and return the sampled pairs that have no label."""
    unlabelled = []
    print("| Relation |", " | ".join(corpora), "| Valid |")
    print("|---|" + "--:|" * (len(corpora) + 1))
    print("| *sources* |", " | ".join(f"*{len(corpus.sources):,}*" for corpus in corpora.values()), "| |")
    for mr_id, entry in read_registry().entries.items():
        if not any(mr_id in corpus.manifest.relations for corpus in corpora.values()):
            continue
        draw = max((label.draw for label in labels if label.mr_id == mr_id), default=1)
        verdicts = {label.pair: label.verdict for label in labels if (label.mr_id, label.draw) == (mr_id, draw)}
        sample, filled = sample_of(mr_id, draw, corpora.values(), reserve)
        missing = [pair for pair in sample if key(pair) not in verdicts]
        unlabelled += missing
        valid = sum(verdicts.get(key(pair)) == "valid" for pair in sample)
        validity = f"{len(missing)} unlabelled" if missing else f"{valid}/{len(sample)}{' †' * filled}"
        name = f"`{mr_id}`" + (" (blocks)" if entry.severity == "hard-fail" else "")
        infos = (corpus.manifest.relations.get(mr_id) for corpus in corpora.values())
        print(f"| {name} |", " | ".join(f"{info.n_sources:,}" if info else "" for info in infos), f"| {validity} |")
    return unlabelled


def main(data: Path, work: Path, vader: Path | None = None) -> None:
    with ProcessPoolExecutor(2) as pool:
        jobs = {name: pool.submit(build, data / name / "eval.csv", task, work) for name, task in DATA_SETS.items()}
    corpora = {name: read_corpus(job.result()) for name, job in jobs.items()}
    labels = read_table(LABELS, Label)
    unlabelled = report(corpora, build_reserve(corpora, work), labels)
    if vader is not None:
        informal = {name: build_informal(vader, name, work) for name in INFORMAL_SETS}
        print()
        unlabelled += report(informal, None, labels)
        corpora |= informal
    write_table(work / "unlabelled.csv", Pair, unlabelled)
    logs = (read_table(corpus.folder / REJECTIONS_FILE, Rejection) for corpus in corpora.values())
    errors = Counter(row.mr_id for log in logs for row in log if row.step == "error")
    print(f"\nTexts on which a relation raised: {dict(errors) or 'none'}.")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
