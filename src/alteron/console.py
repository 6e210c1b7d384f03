"""Messages and progress bars. Both go to standard error, which leaves standard output to the verdict."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.text import Text

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Terminal(Console):
    """A console that falls silent when its reader has gone. rich would exit 1, which here means "blocked"."""

    def on_broken_pipe(self) -> None:
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def plain(text: str, style: str = "") -> Text:
    """Text that shows as written: rich markup is not read, and control characters are spelled out."""
    return Text(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], text), style=style)


def say(message: str, style: str = "") -> None:
    Terminal(stderr=True).print(plain(message, style), soft_wrap=True)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield `items` under a progress bar, which is drawn only on a terminal."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield from progress.track(items, total=total, description=plain(description).plain)
