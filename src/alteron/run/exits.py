"""Exit statuses. Python ends a crash with 1, which here would read as a regression."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper

from alteron.console import say
from alteron.errors import INVALID_EVIDENCE, AlteronError


@contextmanager
def errors_exit_2() -> Iterator[None]:
    if isinstance(sys.stdout, TextIOWrapper):  # a label that the terminal cannot encode must not cost the verdict
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except (AlteronError, OSError) as error:
        say(f"Error: {error}", "red")
        sys.exit(INVALID_EVIDENCE)
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
        say("Error: Alteron crashed, so there is no verdict. Please report the traceback above.", "red")
        sys.exit(INVALID_EVIDENCE)
