"""A user's file, of any format, as a header and rows of text."""

from pathlib import Path

from alteron.errors import AlteronError, listing
from alteron.sources.delimited import read_delimited
from alteron.sources.folders import read_folder
from alteron.sources.frames import read_parquet, read_workbook
from alteron.sources.json_rows import read_json
from alteron.sources.rows import RawTable

_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOK = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ARCHIVE = (".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz")
SUFFIXES = (".csv", ".tsv", ".txt", *_JSON, ".parquet", *_WORKBOOK)


def read_table_file(
    path: Path, allow_empty: bool = False, *, no_header: bool = False, encoding: str | None = None
) -> RawTable:
    """Return a file, or a folder with a subfolder for each class, as a header and rows of text.

    The suffix gives the format, and a file with an unknown one is read as CSV or TSV. Fails for an archive and, unless
    `allow_empty`, for a table without rows.
    """
    suffix = path.suffix.lower()
    if path.is_dir():
        table = read_folder(path, encoding)
    elif not path.is_file():
        cause = "it is not a plain file" if path.exists() else "No such file or directory"
        raise AlteronError(f"{path}: cannot be read ({cause}). Check the path.")
    elif suffix in _ARCHIVE:
        raise AlteronError(f"{path}: an archive. Unpack it, and give a file that ends in {listing(SUFFIXES)}.")
    elif suffix in _JSON:
        table = read_json(path, no_header, encoding)
    elif suffix == ".parquet":
        table = read_parquet(path)
    elif suffix in _WORKBOOK:
        table = read_workbook(path, no_header)
    else:
        table = read_delimited(path, no_header, encoding)
    if not table.rows and not allow_empty:
        raise AlteronError(f"{table.path}: no rows. It needs a header and examples below it.")
    return table
