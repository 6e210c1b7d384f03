"""junit.xml: a test case for each relation and guard. It has a failure or an error exactly if the gate does."""

from collections.abc import Iterator, Sequence
from itertools import islice
from xml.etree.ElementTree import Element, SubElement

from alteron.compare.findings import UNJUDGED, Against, Finding
from alteron.report.contents import ReportContents
from alteron.report.formats.junit_xml import to_xml
from alteron.report.wording import overview
from alteron.report.wording.excerpts import excerpt_of
from alteron.report.wording.highlight import visible
from alteron.report.wording.sentence import NOTABLE
from alteron.task.metrics import CLASS_RECALL

_EXAMPLES = 5
_NAME, _TEXT, _SENTENCE = 200, 300, 1500  # characters


def render_junit(contents: ReportContents) -> bytes:
    """Return junit.xml: a test case for each finding, failed if it blocks and skipped if it could not be judged.

    Slices appear only if they fell or can block, and fairness groups only if they fell. A run with no verdict adds an
    error. XML cannot hold most control characters, even escaped, so every text goes through `visible`.
    """
    summary, verdict = contents.summary, contents.verdict
    groups: dict[str, Sequence[Finding]] = {
        "guards": verdict.guards,
        "relations": verdict.relations,
        "search": verdict.search,
        "slices": [row for row in verdict.slices if row.severity == "hard-fail" or row.status in NOTABLE],
        "fairness": summary.fairness,
        "drift": verdict.drift,
    }
    root = Element("testsuites", name="alteron")
    for group, rows in groups.items():
        if rows:
            suite = SubElement(root, "testsuite", name=f"alteron.{group}")
            suite.extend(_case(row, group, contents) for row in rows)
    if summary.verdict == "inconclusive":
        suite = SubElement(root, "testsuite", name="alteron.verdict")
        case = SubElement(suite, "testcase", classname="alteron.verdict", name="enough evidence")
        SubElement(case, "error", type="inconclusive", message=visible(summary.reason, _SENTENCE))
    return to_xml(root)


def _case(row: Finding, group: str, contents: ReportContents) -> Element:
    case = Element("testcase", classname=f"alteron.{group}", name=visible(row.name, _NAME))
    cells = (f"{name.lower()} {cell}" for name, cell in zip(overview.COLUMNS, overview.figures(row), strict=True))
    message = f"{overview.result(row)}: {', '.join(cells)}, threshold {row.threshold:.3g}"
    against: Against = "reference" if group == "drift" else "baseline"
    examples = islice(_examples(row, against, contents), _EXAMPLES) if row.status in NOTABLE else ()
    body = "\n\n".join([message, *examples])
    if row.status == "blocked":
        SubElement(case, "failure", type="blocked", message=message).text = body
    elif row.status in UNJUDGED:
        SubElement(case, "skipped", message=message)
    else:
        SubElement(case, "system-out").text = body
    return case


def _examples(row: Finding, against: Against, contents: ReportContents) -> Iterator[str]:
    """Yield an excerpt of each broken pair behind a finding. A slice or group has none: they are under its relation."""
    of_class = row.is_of_class
    if row.subset and not of_class:
        return
    for change in contents.changes:
        broke_here = change.change == "broken" and change.measure == row.listed_under and change.against == against
        label = change.source_label if row.measure == CLASS_RECALL else change.source_prediction_new
        if broke_here and (not of_class or label == row.subset or not contents.task.gives_one_class):
            yield "\n".join(excerpt_of(change, _TEXT))
