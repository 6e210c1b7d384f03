import shutil
import subprocess
import sys
import zipfile

import pytest

import toy

PACKAGES = {"src/alteron": "alteron", "mrs": "alteron/mrs", "stages": "alteron/stages"}


def test_the_wheel_holds_every_file_of_the_library_the_relations_and_the_stages(tmp_path):
    for folder in PACKAGES:
        shutil.copytree(toy.ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(toy.ROOT / name, tmp_path)
    expected = {f"{inside}/{name}" for folder, inside in PACKAGES.items() for name in toy.contents(tmp_path / folder)}
    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("alteron/")} == expected


@pytest.mark.parametrize(
    "modules", ["alteron.cli", "alteron.pipeline.fingerprints, alteron.run.policy, alteron.report.formats.terminal"]
)
def test_heavy_libraries_are_imported_only_where_they_are_used(modules):
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert not {"torch", "spacy", "transformers", "nltk", "numpy"} & set(loaded)
