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
    task: options.Task,
    baseline: options.Baseline,
    candidate: options.Candidate,
    mr_ids: options.MrIds = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    no_header: options.NoHeader = False,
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

    params = corpus_params(
        "command line",
        task=task,
        mr_ids=mr_ids,
        language=language,
        text_columns=text_column,
        label_column=label_column,
        no_header=no_header,
        encoding=encoding,
        labels=options.label_mapping(labels),
        no_labels=no_labels,
    )
    traffic = options.data_sources(unlabelled or [])
    project.init(options.data_sources(data), params, baseline, candidate, ci, source, traffic)


def schema() -> None:
    """Print the JSON Schema of alteron.yaml."""
    from alteron.config.json_schema import config_schema

    echo(config_schema(), nl=False)
