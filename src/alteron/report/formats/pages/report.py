"""report.html. The templates hold the words; this chooses what they show, and bounds it."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from markupsafe import Markup

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.figures import macro_f1
from alteron.compare.findings import UNJUDGED, Finding, Status
from alteron.config.policy import is_probe
from alteron.report.contents import CHANGES, ReportContents
from alteron.report.formats.pages.listing import fit_changes
from alteron.report.formats.pages.plot import ForestPlot, plot
from alteron.report.formats.pages.render import environment, render_page
from alteron.report.summary import Summary
from alteron.report.wording import overview
from alteron.report.wording.examples import worst_first
from alteron.report.wording.figures import CLASS_COLUMNS, class_cells, most_moved_first
from alteron.report.wording.highlight import segments, side
from alteron.report.wording.next_steps import NextStep, ReportPlace, next_steps
from alteron.report.wording.search import describe_probe
from alteron.report.wording.sentence import NOTABLE
from alteron.task.metrics import CLASS_SHARE, FLOOR, HEADLINES, MISSING_CLASS, NEW_CLASS, UNKNOWN_CLASS

_MOST_RELATIONS = _MOST_CLASSES = 100
_MOST_ROWS = 12  # of classes, slices, groups or drift
_MOST_VERSIONS = 8
_EXAMPLES = 2
_TEXT_ROOM, _EXAMPLE_ROOM = 400, 160  # characters
_ORDER: tuple[Status, ...] = (
    "blocked",
    "no-verdict",
    "warning",
    "fairness-alert",
    "intended",
    "undecided",
    "passed",
    *UNJUDGED,
)
_OF_LABELS = (NEW_CLASS, MISSING_CLASS, UNKNOWN_CLASS, CLASS_SHARE)


@dataclass(frozen=True)
class FindingsTable:
    """A table on the page: the findings that it shows, their forest plot, and how many more were left out."""

    rows: Sequence[Finding]
    plot: ForestPlot
    left_out: int


def render_report(contents: ReportContents) -> str:
    """Return report.html: the verdict, tables and plots of the findings, the history, and the changes that fit."""
    summary, verdict = contents.summary, contents.verdict
    relations = _ranked(verdict.relations)
    overall = [row for row in verdict.guards if not (row.is_of_class or row.measure.startswith(FLOOR))]
    classes = _ranked(row for row in verdict.guards if row.is_of_class)
    figures = most_moved_first(verdict.classes)
    history = contents.history[::-1][:_MOST_VERSIONS]
    ran = {row.measure for row in relations}
    drifted = [row for row in verdict.drift if row.status == "blocked"]
    if any(row.status == "blocked" for row in (*relations, *verdict.guards, *verdict.search)):
        drifted = []
    probes = [row for row in verdict.search if row.status in NOTABLE]
    worst = next((row for row in worst_first([*relations, *probes, *drifted]) if row.status not in UNJUDGED), None)
    listing = fit_changes(contents.changes, partial(_change, contents, _TEXT_ROOM))
    return render_page(
        "report.html",
        style="report.css",
        script="report.js",
        contents=contents,
        summary=summary,
        verdict=verdict,
        accuracy=next(iter(_ranked(row for row in overall if row.measure in HEADLINES)), None),
        headlines=HEADLINES,
        worst=worst,
        worst_is_drift=any(row is worst for row in drifted),
        tally=Counter(row.status for row in relations),
        examples=[_change(contents, _EXAMPLE_ROOM, change) for change in overview.shown_examples(summary)[:_EXAMPLES]],
        outcome=overview.outcome(summary),
        opening=summary.first_screen,
        opening_lists=overview.opening_lists(summary),
        classes_first=overview.classes_moved_more(summary),
        class_columns=CLASS_COLUMNS,
        class_rows=list(map(class_cells, figures[:_MOST_CLASSES])),
        n_classes=len(figures),
        macro_f1=macro_f1(figures),
        worst_class=next((row for row in classes if row.stands_out and row.rate_new is not None), None),
        odd_class=next((row for row in _ranked(overall) if row.measure in _OF_LABELS and row.flagged), None),
        floors=[row for row in verdict.guards if row.measure.startswith(FLOOR)],
        steps=_steps(summary),
        relations=_table(relations, _MOST_RELATIONS),
        guards=_table([*overall, *classes], len(overall) + _MOST_ROWS),
        search=_table(_ranked(verdict.search), _MOST_RELATIONS),
        found=[describe_probe(row) for row in verdict.search if row.flagged],
        slices=_fallen(verdict.slices),
        fairness=_fallen(verdict.fairness),
        drift=_fallen(verdict.drift),
        intended=[row for row in (*relations, *classes, *verdict.search) if row.intended_reason],
        listing=listing,
        listed={(group.measure, group.against) for group in listing.groups},
        history=history,
        history_relations=list(dict.fromkeys(mr_id for entry in history for mr_id in entry.pass_rates)),
        not_run=[mr_id for mr_id in contents.corpus.relations if mr_id not in ran],
        most_relations=_MOST_RELATIONS,
        changes_file=CHANGES,
    )


def _steps(summary: Summary) -> list[NextStep]:
    """Return the commands to run next, quoted for the shell, with those that only a pipeline has at the end.

    The page travels, and its bytes do not depend on where it was written, so it names no real folder.
    """
    folder = Path("REPORT_DIR")
    steps = dict(next_steps(summary, ReportPlace(folder)))
    for purpose, words in next_steps(summary, ReportPlace(folder, in_pipeline=True)):
        if purpose not in steps:
            steps[f"in a pipeline, {purpose}"] = words
    return [(purpose, [shlex.quote(word) for word in words]) for purpose, words in steps.items()]


def _ranked(rows: Iterable[Finding]) -> list[Finding]:
    """Return the findings with the gravest status first, and within a status the largest fall."""
    return sorted(rows, key=lambda row: (_ORDER.index(row.status), row.delta or 0, -row.n))


def _table(rows: Sequence[Finding], most: int) -> FindingsTable | None:
    return FindingsTable(rows[:most], plot(rows[:most]), len(rows[most:])) if rows else None


def _fallen(rows: Iterable[Finding]) -> FindingsTable | None:
    """Return a table of the findings that blocked, warned or raised an alert, or None if there are none."""
    return _table(_ranked(row for row in rows if row.status in (*NOTABLE, "no-verdict")), _MOST_ROWS)


def _change(contents: ReportContents, room: int, change: ChangedPair) -> Markup:
    """Return one change as rows of a table, with each text cut to about `room` characters."""
    relation = contents.corpus.relations.get(change.measure) if change.is_pair else None
    parts = [segments(text, change.edits_of(part), room) for part, text in enumerate(change.source)]
    return Markup(
        environment()
        .get_template("report_change.html")
        .render(
            change=change,
            part_names=contents.task.pair_names,
            source=[side(part, without="added") for part in parts],
            followup=[side(part, without="removed") for part in parts],
            expectation=relation.expectation if relation else "same-label" if is_probe(change.measure) else None,
            reference=contents.summary.reference_version if change.against == "reference" else None,
        )
    )
