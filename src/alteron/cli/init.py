"""The commands that set a project up."""

from typing import Annotated, Literal

from typer import Argument, Option, echo

from alteron.cli import options
from alteron.cli.corpus import corpus_params

_MODEL = "A folder, a model file, a .yaml file, a hub id or file.py:function."


def init(
    data: Annotated[list[str], Argument(help="Labelled examples: files, folders with one for each class, or hf:NAME.")],
    task: Annotated[Literal["sentiment", "nli", "topic"], Option(help="topic is any single-text classifier.")],
    baseline: Annotated[str, Option(metavar="MODEL", help=f"The accepted version. {_MODEL}")],
    candidate: Annotated[str, Option(metavar="MODEL", help=f"The new version. {_MODEL}")],
    mr_ids: options.MrIds = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    no_header: options.NoHeader = False,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    language: options.Language = "en",
) -> None:
    """Turn the working directory into a DVC pipeline with a GitHub Actions workflow. Overwrites nothing."""
    from alteron.run import init as run

    params = corpus_params(
        task=task,
        mr_ids=mr_ids,
        language=language,
        text_columns=text_column,
        label_column=label_column,
        no_header=no_header,
        encoding=encoding,
        labels=options.label_mapping(labels),
    )
    run.init(options.data_sources(data), params, baseline, candidate)


def schema() -> None:
    """Print the JSON Schema of alteron.yaml."""
    from alteron.config.json_schema import config_schema

    echo(config_schema(), nl=False)
