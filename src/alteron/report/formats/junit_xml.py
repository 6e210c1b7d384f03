"""A tree of JUnit suites, counted and written."""

from xml.etree.ElementTree import Element, indent, tostring

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def to_xml(root: Element) -> bytes:
    """Return the tree as indented XML, after counting tests, failures, errors and skips in the root and each suite."""
    for parent in root, *root:
        parent.attrib |= {name: str(len(list(parent.iter(tag)))) for name, tag in _COUNTED.items()}
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True).encode() + b"\n"
