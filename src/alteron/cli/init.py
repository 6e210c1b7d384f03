"""The commands that set a project up."""

from typing import Annotated, Literal

from typer import Option, echo

from alteron.cli import options

Ci = Annotated[
    Literal["github", "gitlab", "none"] | None,
    Option(help="The CI to write a job for.", show_default="gitlab if the repository shows it, else github"),
]
Source = Annotated[
    str | None,
    Option(metavar="URL", help="Where CI gets Alteron: a git or a wheel's URL.", show_default="where it came from"),
]


def init(
    data: options.Data,
    baseline: options.Baseline,
    candidate: options.Candidate,
    task: options.Task = None,
    mr_ids: options.MrIds = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    label_separator: options.LabelSeparator = None,
    no_header: options.NoHeader = False,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    language: options.Language = None,
    unlabelled: options.Unlabelled = None,
    no_labels: options.NoLabels = False,
    ci: Ci = None,
    source: Source = None,
) -> None:
    """Turn the working directory into a DVC pipeline with a job for GitHub or GitLab. Overwrites nothing."""
    from alteron.config.params import corpus_params
    from alteron.pipeline.init import project
    from alteron.run.settings import with_inferred_task

    params = corpus_params(
        "command line",
        task=task or "topic",
        mr_ids=mr_ids,
        language=language,
        text_columns=text_column,
        label_column=label_column,
        label_separator=label_separator,
        no_header=no_header,
        separator=separator,
        sheet=sheet,
        encoding=encoding,
        labels=options.label_mapping(labels),
        no_labels=no_labels,
    )
    examples, traffic = options.data_sources(data), options.data_sources(unlabelled or [])
    if task is None:
        params = with_inferred_task(examples, params)
    project.init(examples, params, baseline, candidate, ci, source, traffic)


def schema() -> None:
    """Print the JSON Schema of alteron.yaml."""
    from alteron.config.json_schema import config_schema

    echo(config_schema(), nl=False)
