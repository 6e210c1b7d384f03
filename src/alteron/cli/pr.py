"""`alteron pr`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from alteron.errors import AlteronError

_LLM = "An LLM, if you want one"


def pr(
    context: Context,
    base: Annotated[str, Option(metavar="REF", help="What the change is to be merged into.")],
    head: Annotated[str, Option(metavar="REF", help="The change.")] = "HEAD",
    repo: Annotated[Path, Option(help="The repository, or a project's folder in it.")] = Path(),
    output_dir: Annotated[Path, Option(help="Where the reports go.")] = Path("reports/pr"),
    description: Annotated[Path | None, Option(metavar="FILE", help="The pull request's text.")] = None,
    event: Annotated[
        Path | None, Option(metavar="FILE", envvar="GITHUB_EVENT_PATH", help="A CI event that holds that text.")
    ] = None,
    python: Annotated[
        Path | None, Option(help="Run both commits in this interpreter's environment.", show_default="one made by uv")
    ] = None,
    budget: Annotated[
        int, Option(min=1, max=86_400, metavar="SECONDS", help="The work of running tests, on a usual machine.")
    ] = 60,
    deadline: Annotated[
        int | None,
        Option(
            min=10,
            max=864_000,
            metavar="SECONDS",
            help="When the whole command ends.",
            show_default="100 + 3 x the budget, on top of installs and an LLM",
        ),
    ] = None,
    llm_url: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible API. It is sent your code.", rich_help_panel=_LLM)
    ] = None,
    llm_model: Annotated[str | None, Option(metavar="NAME", help="The model there.", rich_help_panel=_LLM)] = None,
    llm_key_env: Annotated[
        str | None, Option(metavar="NAME", help="The variable that holds its key.", rich_help_panel=_LLM)
    ] = None,
    llm_tokens: Annotated[int, Option(min=1, help="The most tokens to spend.", rich_help_panel=_LLM)] = 100_000,
    llm_timeout: Annotated[
        int, Option(min=1, max=3600, metavar="SECONDS", help="How long an answer may take.", rich_help_panel=_LLM)
    ] = 120,
) -> None:
    """Run the same tests on two commits of a Python project. Exits 1 on a difference that was not intended."""
    if not hasattr(os, "fork"):  # before the imports, which would fail there
        raise AlteronError("alteron pr needs Linux or macOS. On Windows, run it under WSL.")
    from alteron.pr.gate import PrRequest, gate
    from alteron.pr.llm.client import LlmEndpoint
    from alteron.pr.reports.files import claim_reports
    from alteron.pr.reports.terminal import print_summary

    context.with_resource(claim_reports(output_dir))
    llm = None
    if llm_url and llm_model:
        llm = LlmEndpoint(llm_url, llm_model, llm_key_env, llm_tokens, llm_timeout)
    elif llm_url or llm_model or llm_key_env:
        raise AlteronError("An LLM needs both --llm-url and --llm-model. Give both, or neither.")
    summary = gate(PrRequest(repo, base, head, output_dir, description, event, python, budget, deadline, llm))
    print_summary(summary, output_dir)
    raise Exit(summary.exit_code)
