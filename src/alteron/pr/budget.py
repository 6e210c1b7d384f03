"""How much a run may do: a budget that is counted in work, and a deadline on the clock."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic

_FOR_REPORTS = 0.03  # of the time
_FOR_JUDGING = 0.25


class DeadlineError(BaseException):
    """The deadline has come. Like Ctrl-C, it may be raised anywhere, and only the gate itself catches it."""


class Deadline:
    """The time by which the command ends."""

    def __init__(self, seconds: float, counts_waiting: bool) -> None:
        """Unless it `counts_waiting`, its clock stops for installs and for an LLM, which have limits of their own."""
        self.seconds, self._counts_waiting = seconds, counts_waiting
        self.has_cut = False
        """Whether some work of the budget was left undone for want of time."""
        self._started = monotonic()

    @property
    def elapsed(self) -> float:
        """The seconds that have passed."""
        return monotonic() - self._started

    def _set_alarm(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, max(0.001, self.seconds * (1 - _FOR_REPORTS) - self.elapsed))

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Raise `DeadlineError` in the block, whatever it is doing, once there is only time to write the reports."""

        def ring(*_: object) -> None:
            raise DeadlineError

        def end(number: int, _: object) -> None:
            raise SystemExit(128 + number)  # so that a cancelled job leaves no process and no folder behind

        on_termination = signal.signal(signal.SIGTERM, end)
        handler, timer = signal.signal(signal.SIGALRM, ring), signal.getitimer(signal.ITIMER_REAL)
        try:
            self._set_alarm()
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)
            signal.signal(signal.SIGTERM, on_termination)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Stop the clock for a block that waits for others, unless such time counts."""
        if self._counts_waiting:
            yield
            return
        signal.setitimer(signal.ITIMER_REAL, 0)
        elapsed = self.elapsed
        try:
            yield
        finally:
            self._started = monotonic() - elapsed
            self._set_alarm()

    def budget(self, work: float, share: float = 1) -> "Budget":
        """Return a budget of so much work, which may take a share of the time that is left for running tests."""
        end = self.seconds * (1 - _FOR_JUDGING)
        return Budget(work, self.elapsed + share * max(0, end - self.elapsed), self)

    def last_budget(self, work: float) -> "Budget":
        """Return a budget for judging, which may take all but the last of the time."""
        return Budget(work, self.seconds * (1 - 3 * _FOR_REPORTS), self)


@dataclass
class Budget:
    """The seconds of work that are left for some tests, and the time at which they must stop anyway."""

    work: float
    end: float
    deadline: Deadline
    whole: "Budget | None" = None

    @property
    def seconds(self) -> float:
        """The time that is left on the clock."""
        return max(0, self.end - self.deadline.elapsed)

    def allows_more(self) -> bool:
        """Tell whether both work and time are left."""
        if self.work > 0 and not self.seconds:
            self.deadline.has_cut = True
        return self.work > 0 and self.seconds > 0

    def part(self, share: float) -> "Budget":
        """Return a share of the work and the time that are left. What is spent of that is spent of this too."""
        return Budget(share * self.work, self.deadline.elapsed + share * self.seconds, self.deadline, self)

    def at_most(self, work: float) -> "Budget":
        """Return some of the work that is left, with all of the time. What is spent of that is spent of this too."""
        return Budget(min(work, self.work), self.end, self.deadline, self)

    def spend(self, work: float) -> None:
        """Count some work as done."""
        self.work -= work
        if self.whole:
            self.whole.spend(work)
