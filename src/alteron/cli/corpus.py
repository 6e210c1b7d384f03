"""`alteron corpus`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from alteron.cli import options
from alteron.errors import AlteronError


def generate(
    context: Context,
    output_dir: options.OutputDir,
    data: Annotated[list[str] | None, Argument(help="Labelled examples: files, folders or hf:NAME.")] = None,
    task: options.Task = None,
    sa_source: Annotated[list[str] | None, Option(metavar="DATA...", help="Sentiment examples.")] = None,
    nli_source: Annotated[list[str] | None, Option(metavar="DATA...", help="Premises and hypotheses.")] = None,
    topic_source: Annotated[list[str] | None, Option(metavar="DATA...", help="Any other single texts.")] = None,
    mr_ids: options.MrIds = None,
    language: options.Language = None,
    seed: options.Seed = 42,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    label_separator: options.LabelSeparator = None,
    no_header: options.NoHeader = False,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    must_pass: options.MustPass = None,
    unlabelled: options.Unlabelled = None,
    no_labels: options.NoLabels = False,
    config: options.Config = None,
    tokenizer_loader: Annotated[
        str | None, Option(metavar="SPEC", help="Drop pairs that this tokenizer cannot tell apart.")
    ] = None,
) -> None:
    """Apply relations to labelled examples."""
    from alteron.config.params import corpus_params
    from alteron.config.policy import read_config
    from alteron.models.loading import open_tokenizer
    from alteron.models.recognise import from_text
    from alteron.run.corpus import CorpusMaker
    from alteron.run.settings import with_inferred_task
    from alteron.storage.staging import claim

    context.with_resource(claim(output_dir))
    sources = [(task, data), ("sentiment", sa_source), ("nli", nli_source), ("topic", topic_source)]
    given = [(name, paths) for name, paths in sources if paths]
    if len(given) != 1 or task not in (None, given[0][0]):
        raise AlteronError(
            "A corpus serves one task. Give DATA, with or without --task, or exactly one of --sa-source, --nli-source "
            "and --topic-source."
        )
    [(name, paths)] = given
    params = corpus_params(
        "command line",
        task=name or "topic",
        mr_ids=mr_ids,
        language=language,
        seed=seed,
        text_columns=text_column,
        label_column=label_column,
        label_separator=label_separator,
        no_header=no_header,
        separator=separator,
        sheet=sheet,
        encoding=encoding,
        labels=options.label_mapping(labels),
        must_pass=must_pass,
        no_labels=no_labels,
    )
    examples, traffic = options.data_sources(paths), options.data_sources(unlabelled or [])
    if name is None:
        params = with_inferred_task(examples, params)
    with open_tokenizer(from_text(tokenizer_loader)) if tokenizer_loader else nullcontext() as tokenize:
        CorpusMaker(examples, params, read_config(config).slice_columns, output_dir, tokenize, traffic).make()


def export(
    corpus_dir: options.CorpusDir,
    output: Annotated[Path, Option(metavar="FILE", help="A .jsonl file, which is exact, or a .csv file.")],
) -> None:
    """Write each distinct input once, for a model that runs elsewhere. With its answers added, the file is a MODEL."""
    from alteron.console import say
    from alteron.corpus.export import export_inputs
    from alteron.corpus.store import read_corpus

    count = export_inputs(read_corpus(corpus_dir), output)
    say(f"{count:,} inputs in {output}. Add each one's `label`, and its `score` if there is one.")
