"""Where the pipeline keeps things, from the folder that holds dvc.yaml."""

from pathlib import Path

from alteron.errors import AlteronError, listing

SOURCES = Path("data/sources")
CORPUS = Path("data/corpus")
FINGERPRINTS = Path(".fingerprints")


def model(version: str) -> Path:
    return Path("models", version)


def snapshot(version: str, name: str) -> Path:
    """`name` is a profile, or "baseline" for the whole corpus."""
    return Path("snapshots", version, name)


def reports(profile: str) -> Path:
    return Path("reports", profile)


def source_files() -> list[Path]:
    """Every data set. A file of another kind is an error: skipping it would shrink the gate without a word."""
    files = [path for path in sorted(SOURCES.rglob("*")) if path.is_file() and not path.name.startswith((".", "~$"))]
    files = [path for path in files if path.suffix.lower() not in (".dvc", ".md")]
    if others := [str(path) for path in files if path.suffix.lower() != ".csv"]:
        raise AlteronError(f"{listing(others)}: not a .csv file. Convert it, or move it out of {SOURCES}.")
    if not files:
        raise AlteronError(f"{SOURCES}: no .csv file here. Add labelled examples.")
    return files
