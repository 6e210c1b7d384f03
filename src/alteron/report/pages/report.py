"""report.html."""

from alteron.report.contents import Contents


def render_report(contents: Contents) -> str:
    return ""
