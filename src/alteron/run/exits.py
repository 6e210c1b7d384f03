"""Exit statuses. Python ends a crash with 1, which here would read as a regression."""

import errno
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import NoReturn

from alteron.console import say
from alteron.errors import INVALID_EVIDENCE, AlteronError
from alteron.lean import allow_lean_imports


@contextmanager
def errors_exit_2() -> Iterator[None]:
    """Print any error that the block raises and exit with status 2, which means that there is no verdict.

    An AlteronError or OSError gives only its message, and anything else a traceback too. SystemExit and
    KeyboardInterrupt pass through. The block is the whole of a command or a stage.
    """
    allow_lean_imports()
    if isinstance(sys.stdout, TextIOWrapper):  # a label that the terminal cannot encode must not cost the verdict
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except (AlteronError, OSError) as error:
        full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        _fail(f"{error}. Free some space for the output and the temporary folder, and run again." if full else error)
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException:  # noqa: BLE001
        _fail("Alteron crashed, so there is no verdict. Please report the traceback above.", traceback.format_exc())


def _fail(message: object, trace: str = "") -> NoReturn:
    """Print the traceback and the message if that is possible, and exit with status 2."""
    try:
        sys.stderr.write(trace)
        say(f"Error: {message}", "red")
        sys.stdout.flush()
    except OSError:  # the log's disk is full too, and Python would fail again as it flushes on exit
        for stream in sys.stdout, sys.stderr:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(INVALID_EVIDENCE)
