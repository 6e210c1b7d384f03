"""A user's file, of any format, as a header and rows of text."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError, listing
from alteron.sources.delimited import SAMPLE_LINES, read_delimited
from alteron.sources.folders import read_folder
from alteron.sources.frames import read_parquet, read_workbook
from alteron.sources.json_rows import read_json
from alteron.sources.layouts.conll import CONLL_SUFFIXES, is_conll, read_conll
from alteron.sources.layouts.fasttext import is_fasttext, read_fasttext
from alteron.sources.layouts.rasa import read_rasa
from alteron.sources.layouts.spacy_docs import read_docbin
from alteron.sources.rows import RawTable
from alteron.sources.text import format_suffix, read_lines, refuse_lfs_pointer, within_limit

_JSON = (".json", ".jsonl", ".ndjson")
_YAML = (".yml", ".yaml")
_WORKBOOK = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BINARY = (".parquet", ".spacy", *_WORKBOOK)
_ARCHIVE = (".zst", ".zip", ".tar", ".tgz", ".7z")
SUFFIXES = (".csv", ".tsv", ".txt", *_JSON, *_BINARY, *_YAML, *CONLL_SUFFIXES)


def read_table_file(path: Path, allow_empty: bool = False, *, params: CorpusParams | None = None) -> RawTable:
    """Return a file, or a folder with a subfolder for each class, as a header and rows of text.

    The suffix gives the format, and the content that of any other text file. `params` holds the flags for reading.
    Fails for an archive and, unless `allow_empty`, for a table without rows.
    """
    params = params or CorpusParams(task="topic")
    if path.is_dir():
        table = read_folder(path, params.encoding)
    elif path.is_file():
        table = _read_file(path, params)
    else:
        cause = "it is not a plain file" if path.exists() else "No such file or directory"
        raise AlteronError(f"{path}: cannot be read ({cause}). Check the path.")
    if not table.rows and not allow_empty:
        raise AlteronError(f"{table.path}: no rows. It needs a header and examples below it.")
    return table


def _read_file(path: Path, params: CorpusParams) -> RawTable:
    with suppress(OSError), path.open("rb") as file:  # each reader reports a file that it cannot open
        refuse_lfs_pointer(path, file.read(100).decode("latin-1"))
    suffix = format_suffix(path)
    if suffix in _ARCHIVE or (suffix in _BINARY and suffix != path.suffix.lower()):
        raise AlteronError(f"{path}: an archive. Unpack it, and give a file that ends in {listing(SUFFIXES)}.")
    if suffix in _JSON:
        return read_json(path, params)
    if suffix == ".parquet":
        return read_parquet(path)
    if suffix == ".spacy":
        return read_docbin(path)
    if suffix in _WORKBOOK:
        return read_workbook(path, params)
    if suffix in _YAML:
        return read_rasa(path, "".join(read_lines(path, params.encoding)))
    sample = list(islice(within_limit(read_lines(path, params.encoding)), SAMPLE_LINES))
    may_be_any = not (params.no_header or params.separator)
    if suffix in CONLL_SUFFIXES or (may_be_any and is_conll(sample, params)):
        return read_conll(path, read_lines(path, params.encoding), params)
    if may_be_any and is_fasttext(sample):
        return read_fasttext(path, read_lines(path, params.encoding))
    return read_delimited(path, sample, params)
