"""`alteron augment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from alteron.cli import options


def augment(
    context: Context,
    train: Annotated[list[str], Argument(help="Your training examples, in any form that `check` reads.")],
    output: Annotated[Path, Option(metavar="FILE", help="A .jsonl file, which is exact, or a .csv file.")],
    report_dir: Annotated[Path | None, Option(help="The report's folder.", show_default="the last run's")] = None,
    profile: options.Profile = "pr-fast",
    corpus_dir: Annotated[Path | None, Option(help="The gate's corpus.", show_default="the report's")] = None,
    mr_ids: Annotated[
        list[str] | None, Option(metavar="ID...", help="Relations or sets of them.", show_default="those that failed")
    ] = None,
    rounds: Annotated[int, Option(min=1, help="How often each row is edited afresh by each relation.")] = 3,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    label_separator: options.LabelSeparator = None,
    no_header: options.NoHeader = False,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    labels: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW...", help="Map your labels to the gate's.", show_default="as the corpus did"),
    ] = None,
    seed: Annotated[int | None, Option(help="Decides every random choice.", show_default="the gate's, plus 1")] = None,
) -> None:
    """Apply the relations that failed to a training file, and write labelled examples to retrain on."""
    from alteron.config.params import corpus_params
    from alteron.run.afterwards.augment.examples import export_examples, failed_relations
    from alteron.run.afterwards.augment.training import pipeline_columns
    from alteron.run.afterwards.finished import find_run
    from alteron.storage.locks import lock_file

    context.with_resource(lock_file(output))
    run = find_run(report_dir, profile, corpus_dir)
    gate = run.corpus.manifest
    if not (text_column or label_column or no_header):
        text_column, label_column = pipeline_columns(run) or (text_column, label_column)
    params = corpus_params(
        "command line",
        task=gate.task,
        language=gate.language,
        mr_ids=mr_ids or failed_relations(run.summary),
        seed=gate.seed + 1 if seed is None else seed,
        text_columns=text_column,
        label_column=label_column,
        label_separator=label_separator,
        no_header=no_header,
        separator=separator,
        sheet=sheet,
        encoding=encoding,
        labels=options.label_mapping(labels) or gate.renamed,
    )
    export_examples(options.data_sources(train), params, run, rounds, output)
