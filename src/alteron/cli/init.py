"""The commands that set a project up."""

from typer import echo

from alteron.cli import options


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
    language: options.Language = "en",
) -> None:
    """Turn the working directory into a DVC pipeline with a GitHub Actions workflow. Overwrites nothing."""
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
    )
    project.init(options.data_sources(data), params, baseline, candidate)


def schema() -> None:
    """Print the JSON Schema of alteron.yaml."""
    from alteron.config.json_schema import config_schema

    echo(config_schema(), nl=False)
