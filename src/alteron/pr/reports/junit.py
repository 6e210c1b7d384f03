"""junit.xml: a case for each finding and changed function. It has a failure or an error exactly if the gate does."""

from xml.etree.ElementTree import Element, SubElement

from alteron.pr.reports import excerpts
from alteron.pr.reports.summary import PrFinding, PrSummary
from alteron.report.formats.junit_xml import to_xml
from alteron.report.wording.highlight import visible

_NAME, _SENTENCE, _LINES = 200, 1500, 40


def _body(finding: PrFinding) -> str:
    outcomes = (f"{side}: {text}" for side, text in excerpts.outcome_lines(finding))
    return "\n".join([*excerpts.code_lines(finding, _LINES), *outcomes, visible(finding.reason, _SENTENCE)])


def render_junit(summary: PrSummary) -> bytes:
    """Return junit.xml, with a failure for each regression, and an error if there is no verdict.

    Differences that do not block pass, and functions that were not reached or not compared are skipped.
    """
    root = Element("testsuites", name="alteron")
    suite = SubElement(root, "testsuite", name="alteron.pr")

    def case(group: str, name: str) -> Element:
        return SubElement(suite, "testcase", classname=f"alteron.pr.{group}", name=visible(name, _NAME))

    for finding in summary.findings:
        message = visible(f"{finding.title} ({finding.place})", _SENTENCE)
        SubElement(case("findings", finding.title), "failure", type=finding.kind, message=message).text = _body(finding)
    for title, findings in summary.others.items():
        for finding in findings:
            SubElement(case(title.lower(), finding.title), "system-out").text = _body(finding)
    for row in summary.functions:
        if row.result == "same":
            case("functions", row.name)
        elif row.result in ("unreached", "not compared"):
            SubElement(case("functions", row.name), "skipped", message=row.result)
    reason = visible(summary.reason, _SENTENCE)
    if summary.verdict == "inconclusive":
        SubElement(case("verdict", "enough evidence"), "error", type="inconclusive", message=reason)
    elif summary.verdict == "clean":
        SubElement(case("verdict", "enough evidence"), "system-out").text = reason
    return to_xml(root)
