"""Joining a repository's .gitlab-ci.yml."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from alteron.errors import AlteronError
from alteron.pipeline.init.merge import with_list_items
from alteron.pipeline.init.plan import Plan, current_content
from alteron.pipeline.templates import template

MAIN_FILE = ".gitlab-ci.yml"


def _read(main: Path) -> dict[str, Any]:
    """Return the file's keys with every value as text, whatever its tag. A header above `---` is passed over."""
    with suppress(yaml.YAMLError):
        documents = list(yaml.load_all(current_content(main), yaml.BaseLoader))
        if documents and isinstance(documents[-1], dict):
            return documents[-1]
    return {}


def choose_stage(main: Path) -> str:
    """Return the stage for Alteron's jobs: `test`, or the file's first if it lists its stages without that."""
    # GitLab starts no pipeline for jobs in .pre and .post alone.
    stages = [name for name in _read(main).get("stages", ()) if isinstance(name, str) and name not in (".pre", ".post")]
    return stages[0] if stages and "test" not in stages else "test"


def add_include(main: Path, jobs: str, plan: Plan) -> None:
    """Plan a .gitlab-ci.yml that includes the file `jobs`, or a note with the lines to add if it cannot be edited.

    The `workflow` of an existing file decides when the project's own jobs run, so a change to it is only suggested.
    """
    include, workflow = f"include:\n  - local: {jobs}\n", template("gitlab-workflow.yaml")
    if not main.exists():
        plan.create(main, f"{workflow}\n{include}".encode())
        return
    held = _read(main)
    if jobs not in str(held.get("include")):
        try:
            plan.extend(main, with_list_items(main, include))
        except AlteronError:
            plan.notes.append(f"{main} was left as it is. The gate runs once you add this to it:\n{include}")
    if "merge_request" not in str(held.get("workflow")).lower():
        plan.notes.append(
            f"{main} has no `workflow` rule for merge requests. Their pipelines may then lack the gate, or hold only "
            f"the gate, so that your other jobs no longer stop a merge. To run them together, add:\n{workflow}"
        )
