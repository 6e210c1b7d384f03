"""Installing spaCy's English model, which pip cannot find by name."""

import shutil
import subprocess
import sys
import sysconfig
from importlib import invalidate_caches
from pathlib import Path
from tempfile import TemporaryDirectory

from alteron.console import say
from alteron.errors import AlteronError
from alteron.relations.parsing import PARSER, PARSER_VERSION, parser_is_installed

_CONDA_PACKAGE = f"spacy-model-{PARSER}={PARSER_VERSION}"
_DOWNLOAD = ["-m", "spacy", "download", f"{PARSER}-{PARSER_VERSION}", "--direct"]


def install_parser() -> None:
    """Install spaCy's English model if it is absent: with spaCy's downloader, or else from conda-forge.

    Fail if neither works.
    """
    if not parser_is_installed():
        say(f"Getting {PARSER} {PARSER_VERSION} with spaCy's downloader.")
        failure = _run([sys.executable, *_DOWNLOAD, "--retries", "1", "--timeout", "20"])
        if failure and (conda := shutil.which("micromamba") or shutil.which("conda")):
            say(f"That failed. Getting it from conda-forge with {Path(conda).name}.")
            failure = _from_conda_forge(conda)
        invalidate_caches()
        if not parser_is_installed():
            raise AlteronError(
                f"{PARSER} {PARSER_VERSION} could not be installed ({failure or 'the download did not hold it'}). "
                f"Run `python {' '.join(_DOWNLOAD)}` with access to GitHub, or put micromamba or conda on PATH "
                "and run `alteron setup` again."
            )
    say(f"{PARSER} {PARSER_VERSION} is installed.")


def _run(command: list[str]) -> str | None:
    """Run quietly, and return the last line of output if the command fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode == 0:
        return None
    return done.stdout.strip().rpartition("\n")[2] or f"exit status {done.returncode}"


def _from_conda_forge(conda: str) -> str | None:
    """Unpack the package, and copy it to where spaCy's own download would have put it. Return any failure's text."""
    with TemporaryDirectory() as scratch:
        prefix = Path(scratch, "env")
        options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge", "--prefix", str(prefix)]
        if failure := _run([conda, "create", *options, _CONDA_PACKAGE]):
            return failure
        if record := next(prefix.rglob(f"{PARSER}-{PARSER_VERSION}.dist-info"), None):
            site = Path(sysconfig.get_path("purelib"))
            for other_version in site.glob(f"{PARSER}-*.dist-info"):
                shutil.rmtree(other_version)
            for folder in record.with_name(PARSER), record:  # the record last: it is what says "installed"
                shutil.copytree(folder, site / folder.name, dirs_exist_ok=True)
    return None
