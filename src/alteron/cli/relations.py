"""`alteron relations`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from alteron.cli import options
from alteron.task.tasks import TaskName


def list_relations(json: Annotated[bool, Option("--json", help="Print every field, as JSON.")] = False) -> None:
    """Show every relation, a project's own in mrs/ too."""
    from alteron.relations.registry import read_registry
    from alteron.report.formats.relations import print_json, print_registry

    if json:
        print_json(read_registry())
    else:
        print_registry(read_registry())


def try_relation(
    mr_id: Annotated[str, Argument(metavar="ID", help="A relation.")],
    text: Annotated[str, Argument(help="A text, or a premise. If it starts with a dash, put -- before ID.")],
    hypothesis: Annotated[str | None, Argument(help="For NLI.")] = None,
    label: Annotated[str | None, Option(help="The text's label.", show_default="each usual one")] = None,
    task: Annotated[TaskName | None, Option(show_default="the first that fits")] = None,
    seed: options.Seed = 42,
    language: Annotated[str | None, Option(metavar="CODE", show_default="en, or the relation's own")] = None,
) -> None:
    """Show the follow-ups that a relation makes of one text, or why it skips the text."""
    from alteron.report.formats.relations import print_preview
    from alteron.run.preview import try_relation

    texts = (text,) if hypothesis is None else (text, hypothesis)
    print_preview(try_relation(mr_id, texts, label, task, seed, language))


def keep(
    finding: Annotated[str, Argument(help="Its name in the report, such as word:lighthouse or probe:link.")],
    report_dir: Annotated[Path | None, Option(help="The folder of the reports.", show_default="the pipeline's")] = None,
    profile: options.Profile = "pr-fast",
) -> None:
    """Keep one of the search's findings as a relation in mrs/, so that it stays tested."""
    from alteron.report.summary import Summary
    from alteron.run import layout
    from alteron.run.afterwards.keep import keep_finding

    keep_finding(finding, Summary.read(report_dir or layout.reports(profile)))
