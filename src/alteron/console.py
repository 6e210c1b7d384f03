"""Messages and progress bars. Both go to standard error, which leaves standard output to the verdict."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.segment import Segments
from rich.table import Table
from rich.text import Text

T = TypeVar("T")

# With line breaks and changes of direction.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LOG_WIDTH = 1000
_LOG_SECONDS = 10  # before a step's first line of progress, and between two


class Terminal(Console):
    """A rich console that falls silent when its reader has gone. rich would exit 1, which here means "blocked"."""

    def on_broken_pipe(self) -> None:
        """Discard all further output, and let the program go on."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    @property
    def _knows_width(self) -> bool:
        return self.is_terminal or "COLUMNS" in os.environ

    def paragraph(self, text: str, style: str = "", first: str = "") -> None:
        """Print text as written, wrapped between words on a terminal or where COLUMNS is set.

        In a log it stays one line, which can be searched. A line break in the text is shown as its escape.
        `first` starts the first line, and the others are indented as far.
        """
        shown = plain(text.replace("\n", "\\n"), style)
        for at, line in enumerate(shown.wrap(self, self.width - len(first)) if self._knows_width else [shown]):
            line.rstrip()
            self.print(Text(" " * len(first) if at else first) + line, soft_wrap=True)

    def table(self, table: Table) -> None:
        """Print a table, folded to fit on a terminal or where COLUMNS is set.

        In a log it may be 1,000 characters wide, so that each name stays whole, on the line of its figures.
        """
        options = self.options if self._knows_width else self.options.update_width(_LOG_WIDTH)
        self.print(Segments(self.render(table, options)), crop=False)


def new_table() -> Table:
    """Return an empty rich table in Alteron's style: a rule under the header, no borders and little padding."""
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))


def plain(text: str, style: str = "") -> Text:
    """Return rich text that shows as written: markup is not read, and control characters are spelled out.

    Tabs and line feeds are kept.
    """
    return Text(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], text), style=style)


def say(message: str, style: str = "") -> None:
    """Print a message to standard error as written, unwrapped and without reading markup. `style` is rich's."""
    Terminal(stderr=True).print(plain(message, style), soft_wrap=True)


def track(items: Iterable[T], description: str, total: int, size: Callable[[T], int] = lambda _: 1) -> Iterator[T]:
    """Yield `items` under a progress bar or, in a log, with a line now and then on the share done and the time left.

    `size` gives the work that an item stands for, out of `total`.
    """
    if not (console := Console(stderr=True)).is_terminal:
        yield from _logged(items, description, total, size)
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True) as progress:
        step = progress.add_task(plain(description).plain, total=total)
        for item in items:
            progress.advance(step, size(item))
            yield item


def _logged(items: Iterable[T], description: str, total: int, size: Callable[[T], int]) -> Iterator[T]:
    """Yield `items`, and print the progress of a step that takes long. A short one prints nothing."""
    started = last_line = monotonic()
    done = 0
    for item in items:
        done += size(item)
        if 0 < done < total and (now := monotonic()) >= last_line + _LOG_SECONDS:
            left = (now - started) * (total - done) / done
            duration = f"{left / 60:.0f} min" if left >= 120 else f"{max(1, left):.0f} s"
            say(f"{description}: {100 * done // total}%, about {duration} left.")
            last_line = now
        yield item
