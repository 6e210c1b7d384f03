"""`alteron setup`, in an environment without the model and with stand-ins for the two downloaders."""

import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

import toy

CONDA = """#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
/bin/mkdir -p "$2/lib" && /bin/cp -R {model}* "$2/lib"
"""
SITE = Path(sysconfig.get_path("purelib"))


@pytest.fixture
def alteron(tmp_path):
    """Run Alteron in a new environment that has every library but spaCy's model, and a spaCy that cannot download."""
    venv.create(tmp_path / "env")
    [site] = (tmp_path / "env").glob("lib/*/site-packages")
    for entry in SITE.iterdir():
        if not entry.name.startswith(("en_core_web_sm", "spacy", "__pycache__")):
            (site / entry.name).symlink_to(entry)
    (site / "spacy.py").write_text("raise SystemExit('no route to the host')")
    (tmp_path / "bin").mkdir()

    def call(*args):
        command = [tmp_path / "env/bin/python", "-c", "from alteron.cli import main; main()", *args]
        return subprocess.run(
            command, cwd=tmp_path, env={"PATH": str(tmp_path / "bin")}, capture_output=True, text=True
        )

    return call


def test_only_relations_that_parse_ask_for_setup(alteron, tmp_path):
    toy.write_csv(tmp_path / "data.csv", toy.REVIEWS)
    unparsed = "--topic-source data.csv --mr-ids generic --output-dir corpus"
    assert alteron("corpus", "generate", *unparsed.split()).returncode == 0
    done = alteron("corpus", "generate", "--sa-source", "data.csv", "--output-dir", "corpus")
    assert (done.returncode, "Run: alteron setup" in done.stderr) == (2, True)


def test_without_a_downloader_it_says_what_to_install(alteron):
    done = alteron("setup")
    assert done.returncode == 2
    assert "no route to the host" in done.stderr
    assert "python -m spacy download en_core_web_sm-3.8.0 --direct" in done.stderr


def test_it_falls_back_on_conda_forge_and_then_has_nothing_to_do(alteron, tmp_path):
    conda = tmp_path / "bin" / "micromamba"
    conda.write_text(CONDA.format(model=SITE / "en_core_web_sm"))
    conda.chmod(0o755)
    assert alteron("setup").returncode == 0
    assert list(tmp_path.glob("env/lib/*/site-packages/en_core_web_sm/*/parser/model"))
    assert alteron("setup").stderr == "en_core_web_sm 3.8.0 is installed.\n"
