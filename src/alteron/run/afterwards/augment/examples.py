"""From the relations that failed, and a training file, to labelled examples to retrain on."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.corpus.generate import generate
from alteron.corpus.records import Pair
from alteron.errors import AlteronError, listing
from alteron.relations.interface import read_edits
from alteron.relations.registry import Relation, read_registry
from alteron.report.summary import Summary
from alteron.report.wording.sentence import NOTABLE
from alteron.run.afterwards.augment.file import ExportRow, Label, check_names, check_output, is_escaped, write_export
from alteron.run.afterwards.augment.labels import followup_label
from alteron.run.afterwards.augment.overlap import GateTexts
from alteron.run.afterwards.augment.training import TrainingData, read_training
from alteron.run.afterwards.finished import FinishedRun
from alteron.run.layout import SOURCES
from alteron.sources.examples import describe_data
from alteron.sources.pool import Data, Pool, describe_dropped
from alteron.storage.hashing import hash_value
from alteron.task.inputs import Texts
from alteron.task.tasks import TASKS, Task


def failed_relations(summary: Summary) -> list[str]:
    """Return the ids of the relations that fell as a whole, on a slice, for a group, or against the reference.

    Fail if there is none. Print a warning if a guard blocks too, since no relation can mend that.
    """
    findings = [*summary.relations, *summary.guards, *summary.slices, *summary.fairness, *summary.drift]
    failed = dict.fromkeys(finding.measure for finding in findings if finding.status in NOTABLE)
    relations = [row.measure for row in summary.relations if row.measure in failed]
    if relations:
        blocked = dict.fromkeys(finding.measure for finding in findings if finding.status == "blocked")
        if others := listing(name for name in blocked if name not in relations):
            say(
                f"The release is also blocked on {others}, which no relation can mend. Run `alteron explain` first.",
                "yellow",
            )
        return relations
    undecided = listing(row.measure for row in summary.relations if row.status == "undecided")
    anyway = "To export some anyway, name relations with --mr-ids" + (f" (undecided: {undecided})" if undecided else "")
    if guards := listing(failed):
        raise AlteronError(
            f"{summary.candidate_version} failed only guards ({guards}), which no relation can mend: they measure "
            f"answers to unedited texts. Look at the training data and the label mapping. {anyway}."
        )
    raise AlteronError(f"No relation failed for {summary.candidate_version}, so there is nothing to mend. {anyway}.")


def export_examples(data: Sequence[Data], params: CorpusParams, run: FinishedRun, rounds: int, output: Path) -> None:
    """Apply relations to training data up to `rounds` times, and write the labelled follow-ups to `output`.

    Texts of the gate's corpus are left out, as are repeats and follow-ups whose label is not certain. Fail if no
    example is left, or if `output` would change the training data, the gate's data or a file that is no untouched
    export.
    """
    _check_place(output, data, run)
    check_output(output)
    registry = read_registry()
    relations = [registry.load(mr_id) for mr_id in registry.select(params.mr_ids, params.task, params.language)]
    training = read_training(data, params)
    labels = [training.rows[source.texts, source.label].label for source in training.pool.sources]
    check_names(output, [*training.columns, *labels] if run.corpus.task.gives_one_class else ())
    gate = GateTexts.of(run.corpus)
    pool = _usable(training, gate, listing(map(describe_data, data)), params)
    gate_labels = run.corpus.manifest.labels
    if strange := [label for label in pool.labels if label not in gate_labels]:
        say(
            f"The gate has no class {listing(strange)}. If that is another name for one of {listing(gate_labels)}, "
            "map it with --labels OLD=NEW.",
            "yellow",
        )

    skipped: dict[str, Counter[str]] = {relation.mr_id: Counter() for relation in relations}
    pairs = list(_pairs(pool, relations, params, rounds, skipped))
    records, left_out = _label(pairs, training, gate, {*pool.labels, *gate_labels}, run.corpus.task)
    counts = Counter(record.mr_id for record in records)
    if left_out:
        say(f"Follow-ups left out: {', '.join(f'{n:,} ({why})' for why, n in left_out.items())}.", "yellow")
    for mr_id in (mr_id for mr_id in skipped if not counts[mr_id]):
        paired = any(pair.mr_id == mr_id for pair in pairs)
        why = "All its follow-ups were left out" if paired else f"Most often, {skipped[mr_id].most_common(1)[0][0]}"
        say(f"No example for {mr_id}. {why}.", "yellow")
    if not records:
        raise AlteronError(f"No example could be made, so {output} was not written. Give more rows or other --mr-ids.")

    write_export(output, training.columns, records)
    if escaped := sum(any(is_escaped(output, text) for text in record.texts) for record in records):
        say(
            f"In {escaped:,} rows a text starts like a formula, so it has an apostrophe in front, which stops a "
            "spreadsheet from running it. Take that off before training, or end --output with .jsonl, which is exact.",
            "yellow",
        )
    by_relation = ", ".join(f"{mr_id} {counts[mr_id]:,}" for mr_id in skipped)
    say(f"{len(records):,} examples from {len(pool.sources):,} training rows in {output}: {by_relation}.")
    say(f"Columns: {listing(training.columns)}, the last being the label.")
    say("Add them to the training data, retrain, and run the gate again.")


def _check_place(output: Path, data: Sequence[Data], run: FinishedRun) -> None:
    """Fail if the output is, or lies within, the training data or the gate's own data."""
    target = output.resolve()
    for path in (each for each in data if isinstance(each, Path)):
        if target.is_relative_to(path.resolve()) or (output.exists() and path.exists() and output.samefile(path)):
            raise AlteronError(f"{output}: would change the training data, {path}. Choose another --output.")
    for folder in [run.corpus.folder, SOURCES] if run.in_pipeline else [run.corpus.folder]:
        if target.is_relative_to(folder.resolve()):
            raise AlteronError(f"{output}: {folder} holds the gate's own data. Choose another --output.")


def _usable(training: TrainingData, gate: GateTexts, files: str, params: CorpusParams) -> Pool:
    """Return the training rows without the gate's, and without an earlier export's, whose edits would pile up.

    Fail if all are from an export, or if most of the others are the gate's.
    """
    pool = training.pool
    if pool.dropped:
        say(f"Rows dropped: {describe_dropped(pool.dropped)}.", "yellow")
    originals = [source for source in pool.sources if not training.rows[source.texts, source.label].exported]
    if not originals:
        raise AlteronError(f"{files}: every row is from an earlier export. Give the original training examples.")
    if exported := len(pool.sources) - len(originals):
        say(f"Training rows left out: {exported:,} (from an earlier export).")
    kept = [source for source in originals if not gate.overlaps(source.texts)]
    shared = len(originals) - len(kept)
    what = "share a first text with" if TASKS[params.task].takes_pairs else "are in"
    overlap = f"{files}: {shared:,} of {len(originals):,} rows {what} the gate's corpus"
    if shared > len(kept):
        raise AlteronError(
            f"{overlap}. A model trained on their follow-ups would pass by memory. "
            "Give the data that the model is trained on, and keep the gate's examples out of it."
        )
    if shared:
        say(f"{overlap}, and are left out. Take them out of training too, or the gate tests memory.", "yellow")
    return replace(pool, sources=kept, dropped=[])


def _pairs(
    pool: Pool, relations: Sequence[Relation], params: CorpusParams, rounds: int, skipped: dict[str, Counter[str]]
) -> Iterator[Pair]:
    """Yield each distinct pair of all the rounds. `skipped` gathers why a relation made none of a row."""
    seen: set[tuple[str, Texts, Texts]] = set()
    for number in range(rounds):
        # Hashed, so that the rounds of neighbouring seeds do not repeat each other, or the gate's edits.
        seed = int(hash_value([params.seed, number])[:12], 16)
        generated = generate(pool, relations, params.model_copy(update={"seed": seed}))
        for rejection in generated.iter_rejections():
            skipped[rejection.mr_id][rejection.reason] += 1
        for crashes in generated.crashes.values():
            say(f"{crashes[0]} {len(crashes)} rows got no example for that reason.", "yellow")
        productive = set()
        for pair in chain.from_iterable(generated.pairs.values()):
            if (key := (pair.mr_id, pair.source, pair.followup)) not in seen:
                seen.add(key)
                productive.add(pair.mr_id)
                yield pair
        # A relation that draws nothing at random has no more to give, and may need a slow parse.
        if not (relations := [relation for relation in relations if relation.mr_id in productive]):
            return


def _label(
    pairs: Sequence[Pair], training: TrainingData, gate: GateTexts, classes: set[str], task: Task
) -> tuple[list[ExportRow], Counter[str]]:
    """Return the rows to write, and how many follow-ups were left out, by reason."""
    known = {texts for texts, _ in training.rows}
    left_out: Counter[str] = Counter()
    by_text: dict[Texts, list[tuple[str, ExportRow]]] = {}  # each with the name of its class
    for pair in pairs:
        row = training.rows[pair.source, pair.source_label]
        name = followup_label(pair.expected_output_relation, pair.source_label or "", classes)
        label: Label | None = row.label if name == pair.source_label else training.spellings.get(name or "")
        if not task.gives_one_class:
            name = task.in_followup(pair.source_label or "", read_edits(pair.edits))
            label = json.loads(name)
        if name is None or label is None:
            left_out[f"{pair.mr_id} does not determine the new label"] += 1
        elif pair.followup in gate:
            left_out["in the gate's corpus"] += 1
        elif pair.followup in known:
            left_out["already a training row"] += 1
        else:
            record = ExportRow(pair.followup, label, pair.mr_id, row.origin)
            by_text.setdefault(pair.followup, []).append((name, record))
    records = []
    for (name, record), *repeats in by_text.values():
        if any(other != name for other, _ in repeats):
            left_out["same text with conflicting labels"] += 1 + len(repeats)
        else:
            records.append(record)
            left_out["repeat of another example"] += len(repeats)
    return records, +left_out  # the plus drops counts of zero
