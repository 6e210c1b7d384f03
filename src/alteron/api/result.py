"""What `alteron.check` returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from alteron.compare.findings import Decision, Finding
from alteron.console import plain
from alteron.report.summary import Summary
from alteron.report.wording.figures import describe_time
from alteron.report.wording.overview import figure, shown_probes

_OVERVIEW = ("Measure", "Severity", "n", "Old", "New", "Delta", "Result")
_EXAMPLES = 3  # failing pairs a relation
_LONGEST = 300  # characters of a text in the notebook view


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """The verdict of `alteron.check`, with its evidence as DataFrames. It is true only if the candidate passed."""

    relations: pd.DataFrame
    """A row for each relation, as in regression_report.csv."""
    guards: pd.DataFrame
    slices: pd.DataFrame
    fairness: pd.DataFrame
    search: pd.DataFrame
    """A row for each probe that the search put to the test, as in search.csv."""
    classes: pd.DataFrame
    """A row for each class, as in classes.csv."""
    to_label: pd.DataFrame
    """The rows of to_label.csv, with their texts whole. Fill in `label`, and give the frame as data too."""
    seconds_per_input: tuple[float, float] | None
    """The baseline's and the candidate's. None if either answered from the cache."""
    failures: pd.DataFrame
    """The judged pairs that the baseline passed and the candidate fails, with texts and both versions' answers."""
    _summary: Summary

    @property
    def verdict(self) -> Decision:
        """The decision: "passed", "blocked", or "inconclusive" if the evidence allows neither."""
        return self._summary.verdict

    @property
    def exit_code(self) -> int:
        """What `alteron check` exits with: 0 (passed), 1 (blocked) or 2 (no verdict)."""
        return self._summary.exit_code

    @property
    def passed(self) -> bool:
        """Whether the candidate passed. It is False both for a block and where there is no verdict."""
        return self.verdict == "passed"

    @property
    def reason(self) -> str:
        """The verdict and its grounds in a few sentences, by the names of the measures."""
        return self._summary.reason

    @property
    def changes(self) -> tuple[str, ...]:
        """What changed, in plain words, as the reports open with it."""
        return (*self._summary.first_screen.grounds, *self._summary.first_screen.asides)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what a reader should know about the evidence, and then on what lies behind a guard's finding."""
        return (*self._summary.notes, *self._summary.causes)

    def assert_passed(self) -> None:
        """Raise AssertionError, with the reason and the findings, if the candidate is blocked or has no verdict."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(repr(self))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        rows = [_OVERVIEW, *self._overview()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        opening = [self._summary.first_screen.headline, *(f"  - {each}" for each in self.changes), "", self.reason]
        return plain("\n".join([*opening, "", *table, *self._remarks()])).plain

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(self._summary.first_screen.headline)}</strong></p>"]
        parts += [f"<p>{escape(sentence)}</p>" for sentence in (*self.changes, self.reason)]
        parts += [_html_table(_OVERVIEW, self._overview()), *(f"<p>{escape(each)}</p>" for each in self._remarks())]
        if len(self.failures):
            shown = self.failures.groupby("mr_id").head(_EXAMPLES).filter(regex="^mr_id|_text|^followup_prediction")
            parts.append(f"<p>Newly failing pairs: {len(shown)} of {len(self.failures):,} in <code>failures</code></p>")
            parts.append(_html_table(list(shown.columns), shown.itertuples(index=False)))
        # The classes keep Jupyter from typesetting whatever lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _remarks(self) -> list[str]:
        timed = [describe_time(*self.seconds_per_input)] if self.seconds_per_input else []
        return [*self._summary.figures, *timed, *(f"Note: {note}" for note in self._summary.notes)]

    def _overview(self) -> list[Sequence[str]]:
        """Return the cells of each finding that is shown, which leaves out the classes that did not fall."""
        summary = self._summary
        guards = [row for row in summary.guards if not row.is_of_class or row.stands_out]
        return [
            _cells(row)
            for row in (*guards, *shown_probes(summary), *summary.relations, *summary.slices, *summary.fairness)
        ]


def _cells(row: Finding) -> Sequence[str]:
    rates = figure(row.rate_old), figure(row.rate_new), figure(row.delta, "+.3f")
    return row.name, row.severity, str(row.n), *rates, row.status


def _html_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    def line(tag: str, values: Iterable[object]) -> str:
        texts = (text if len(text) <= _LONGEST else text[:_LONGEST] + "..." for text in map(str, values))
        # Spaces are kept, since they may be all that a relation changed.
        cells = (f'<{tag} style="text-align:left;white-space:pre-wrap">{escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
