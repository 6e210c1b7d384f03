"""The commands `alteron` and `alteron-ci`.

Flags go in, and a job of `run/`, `pipeline/` or `pr/` gives the output and the exit status. This file lists the
commands; read `verdict.py` first. Each imports what it needs when it runs, so that --help is quick. A command's
docstring is its --help text.
"""

from typing import Annotated

import typer

from alteron.cli import augment, corpus, explain, init, ledger, pr, relations, snapshot, verdict
from alteron.cli.options import ManyValues


def _app(description: str | None = None) -> typer.Typer:
    return typer.Typer(help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"alteron {version('alteron')}")
        raise typer.Exit


def _before_any_command(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Typer takes a flag of the whole program from such a function."""


def setup() -> None:
    """Install spaCy's English model, which the relations that parse a text need."""
    from alteron.run.setup import install_parser

    install_parser()


corpus_app = _app("Make the fixed corpus of source and follow-up pairs.")
corpus_app.command(cls=ManyValues)(corpus.generate)
corpus_app.command()(corpus.export)

snapshot_app = _app("Record a model version's answers on a corpus.")
snapshot_app.command(cls=ManyValues)(snapshot.baseline)
snapshot_app.command(cls=ManyValues)(snapshot.create)

relations_app = _app("See the relations, and what they do to a text.")
relations_app.command("list")(relations.list_relations)
relations_app.command("try")(relations.try_relation)
relations_app.command()(relations.keep)

app = _app("Tell whether a new classifier version, or a code change, changed behaviour that should have stayed.")
app.callback()(_before_any_command)
app.command(cls=ManyValues)(verdict.check)
app.command(cls=ManyValues)(init.init)
app.add_typer(relations_app, name="relations")
app.add_typer(corpus_app, name="corpus")
app.add_typer(snapshot_app, name="snapshot")
app.command()(verdict.diff)
app.command()(verdict.gate)
app.command(cls=ManyValues)(explain.explain)
app.command(cls=ManyValues)(augment.augment)
app.command()(pr.pr)
app.command()(ledger.accept)
app.command()(ledger.history)
app.command()(init.schema)
app.command()(setup)

ci_app = _app()
ci_app.command(cls=ManyValues)(verdict.ci)


def _run(command: typer.Typer) -> None:
    from alteron.run.exits import errors_exit_2

    with errors_exit_2():
        command()


def main() -> None:
    """Run the command `alteron` with the process's arguments. Any error exits with status 2."""
    _run(app)


def ci_main() -> None:
    """Run `alteron-ci`, which gates a candidate against a stored baseline. Any error exits with status 2."""
    _run(ci_app)
