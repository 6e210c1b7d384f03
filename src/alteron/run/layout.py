"""Where the pipeline keeps things, from the folder that holds dvc.yaml."""

import os
from pathlib import Path

from alteron.config.policy import BASELINE_FOLDER
from alteron.errors import AlteronError, listing
from alteron.sources.folders import holds_classes, is_example, listed_paths
from alteron.sources.formats import SUFFIXES
from alteron.sources.text import format_suffix

PIPELINE = Path("dvc.yaml")
SOURCES = Path("data/sources")
CORPUS = Path("data/corpus")
REPORTS = Path("reports")
LEDGER = Path("ledger.jsonl")
ACCEPTED = Path("accepted.json")
LOCK = Path("alteron.lock")
FINGERPRINTS = Path(".fingerprints")
# Within the folder that `check` writes:
CHECK_CORPUS = Path("corpus")
BASELINE_SNAPSHOT, CANDIDATE_SNAPSHOT = Path("snapshots/baseline"), Path("snapshots/candidate")


def model(version: str) -> Path:
    """Return the folder of a model version: models/VERSION."""
    return Path("models", version)


def snapshot(version: str, profile: str = BASELINE_FOLDER) -> Path:
    """Return the folder of a version's snapshot: of a profile's sample or, without a profile, of the whole corpus."""
    return Path("snapshots", version, profile)


def search(version: str, profile: str) -> Path:
    """Return the folder in which the search stage keeps its results on a candidate, beside the profile's snapshot."""
    return snapshot(version, f"{profile}.search")


def reports(profile: str) -> Path:
    """Return the folder of a profile's reports: reports/PROFILE."""
    return REPORTS / profile


def placeholder_arguments(report_dir: Path) -> dict[str, str]:
    """Return a placeholder, as in {"corpus_dir": "CORPUS_DIR"}, for each input that is not beside these reports."""
    beside = {
        "corpus_dir": CHECK_CORPUS,
        "baseline_snapshot_dir": BASELINE_SNAPSHOT,
        "candidate_snapshot_dir": CANDIDATE_SNAPSHOT,
    }
    return {argument: argument.upper() for argument, name in beside.items() if not (report_dir / name).is_dir()}


def pipeline_of(report_dir: Path, profile: str) -> Path | None:
    """Return the root folder of the pipeline whose stages wrote this report, or None if a command wrote it.

    A pipeline's report is in reports/PROFILE under a dvc.yaml that runs Alteron's stages, and has no candidate's
    snapshot inside. The pipeline need not be in the working directory.
    """
    for folder in Path(os.path.normpath(report_dir.absolute())), report_dir.resolve():
        root = folder.parent.parent
        in_place = folder == root / reports(profile) and not (folder / CANDIDATE_SNAPSHOT).is_dir()
        if in_place and (root / PIPELINE).is_file() and b"alteron.stages" in (root / PIPELINE).read_bytes():
            return root
    return None


def linked_folders(folder: Path) -> list[Path]:
    """Return the symbolic links to folders at any depth under `folder`, sorted."""
    return [path for path in sorted(folder.rglob("*")) if path.is_symlink() and path.is_dir()]


def source_files(must_pass: Path | None) -> list[Path]:
    """Return the data sets in data/sources but `must_pass`: each data file, and each folder of class folders.

    Fail if there is none, on a linked folder, or if `must_pass` lies elsewhere. A file of another kind is an error too:
    skipping it would shrink the gate without a word.
    """
    if must_pass and not must_pass.resolve().is_relative_to(SOURCES.resolve()):
        raise AlteronError(f"{must_pass}: DVC would not see this file change. Move it into {SOURCES}.")
    if links := linked_folders(SOURCES):
        raise AlteronError(f"{links[0]}: DVC does not look into a linked folder. Copy its files, or link each of them.")
    files = _data_sets(SOURCES, must_pass.resolve() if must_pass else None) if SOURCES.is_dir() else []
    if others := [str(path) for path in files if not path.is_dir() and format_suffix(path) not in SUFFIXES]:
        raise AlteronError(
            f"{listing(others)}: not a data file ({listing(SUFFIXES)}). Convert it, or move it out of {SOURCES}."
        )
    if not files:
        raise AlteronError(f"{SOURCES}: no data file here. Add labelled examples.")
    return files


def _data_sets(folder: Path, must_pass: Path | None) -> list[Path]:
    """Return the files under a folder, at any depth, but with a folder of classes in place of its examples."""
    paths = [path for path in listed_paths(folder) if path.resolve() != must_pass]
    if holds_classes(folder):
        return [folder, *(path for path in paths if not path.is_dir() and not is_example(path))]
    data_sets = []
    for path in paths:
        data_sets += _data_sets(path, must_pass) if path.is_dir() else [path]
    return data_sets
