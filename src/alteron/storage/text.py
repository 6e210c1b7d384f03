"""Reading a small text file that a user names."""

from pathlib import Path

from alteron.errors import AlteronError


def read_text(file: Path, setting: str) -> str:
    """Return a UTF-8 file's text. If it cannot be read, the error names the flag or key that gave its path."""
    try:
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise AlteronError(f"{file}: cannot be read ({error.strerror}). Check {setting}.") from error
    except UnicodeDecodeError as error:
        raise AlteronError(f"{file}: not text at byte {error.start}. Save it as UTF-8.") from error
