"""Whether a name, a parameter or a default that the head has lost was given up on purpose, or was never promised."""

import ast
import re

from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import Intent
from alteron.pr.execute.replies import file_of
from alteron.pr.judge.case import DifferenceCase, Ruling


def rule_on_withdrawal(case: DifferenceCase, impact: Impact, intent: Intent) -> Ruling | None:
    """Return a ruling that does not block, if there are grounds for one, on a case that has lost something."""
    old, new = impact.trees.values()
    names, risk = case.withdrawn, case.signal.risk if case.signal else ""
    if risk == "default-changed":
        about_defaults = (each for each in intent.statements if "default" in each.text.lower())
        said = next((each for each in about_defaults if any(map(each.names, [*names, *case.names]))), None)
        said = said or intent.find(names, "change", "fix")
        return Ruling("intended", f"Stated in {said.source}: {said.text}", is_settled=False) if said else None
    for name in names:
        if name in old.words_of_tests - new.words_of_tests or name in old.words_of_docs - new.words_of_docs:
            return Ruling("intended", f"The head has taken {name} out of its tests or its docs too.")
        if said := intent.find([name], "removal", "change"):
            return Ruling("intended", f"Stated in {said.source}: {said.text}", is_settled=False)
        if risk != "parameter-moved" and _was_deprecated(name, case, impact):
            return Ruling("intended", f"The base had deprecated {name}.")
    path = file_of(case.origin)
    for name in names if risk in ("", "name-lost", "re-export-lost") else ():
        if name not in old.mentioned and _is_internal(name, path, impact):
            return Ruling("review", f"No test or doc names {name}, and no package exports it.")
        if said := intent.find([name], "fix", "feature", "unknown"):
            return Ruling("review", f"{said.source.capitalize()} names {name}: {said.text}")
    return None


def _was_deprecated(name: str, case: DifferenceCase, impact: Impact) -> bool:
    """Tell whether the base speaks of deprecation in a lost function, or in a paragraph that has its name."""
    definition = impact.definition("base", case.origin)
    paragraphs = re.split(r"\n\s*\n", impact.trees["base"].text(file_of(case.origin)))
    if definition and definition.name == name:
        paragraphs += map(ast.unparse, definition.nodes)
    return any("deprecat" in each.lower() and re.search(rf"\b{name}\b", each) for each in paragraphs)


def _is_internal(name: str, path: str, impact: Impact) -> bool:
    """Tell whether no `__all__` or top-level package offers a name, in a project that uses it or has tests."""
    tree = impact.trees["base"]
    is_exported = any(name in tree.words(f"{package}/__init__.py") for package in tree.packages)
    is_listed = re.search(rf"""__all__[^\])]*['"]{name}['"]""", tree.text(path))
    return bool(tree.tests or impact.users(name, path)) and not (is_exported or is_listed)
