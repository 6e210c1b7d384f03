"""What the change says that it is for: in its commits, its description, and the changelog and docs in its diff."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from alteron.errors import AlteronError
from alteron.pr.change.impact import SIDES, Impact
from alteron.pr.change.roles import is_doc
from alteron.pr.change.wording import clauses, is_about_code, words
from alteron.storage.text import read_text

ChangeKind = Literal["refactor", "fix", "feature", "change", "removal", "unknown"]

DOCS = "the docs"

_LONGEST = 200_000  # characters of a description
_MOST_SENTENCES, _LONGEST_SENTENCE = 1000, 400

_KEEPS = words(
    r"(no|not|without|never)\b( \w+){0,3} (chang|break|remov|affect)|unchanged|same (result|behaviou?r)|refactor"
)
_COSMETIC = words(
    r"typos?\b|spelling|lint|flake8|ruff|pylint|pyupgrade|black\b|isort|pep ?8|mypy|pyright|typing|type.(hint|annot)"
    r"|annotations?\b|docs?\b|docstring|documentation|readme|changelog|comments?$|style:|(code|coding) (style|format)"
    r"|tests?\b|ci\b|coverage|pre-commit|chore|simplif|clean(ed|s)? ?up|tidy|speed|faster|optimi[sz]|perf\b"
    r"|performance|reorgani[sz]|dedup|moderni[sz]|unused|dead code|readab"
)
_FIX = words(r"fix|bug|hotfix|correct(s|ed)?\b|repair|prevent|resolve[sd]? #|close[sd]? #")
_FEATURE = words(r"feat\b|feature|add(s|ed|ing)?\b|support|allow|implement|introduc|accept|enabl|handle")
_CHANGE = words(
    r"now\b|no longer|instead of|breaking|chang(?!.* to use)|returns?\b|raises?\b|should\b|defaults? (to|is|of|for)"
    r"|reject|disallow|treat|versionchanged|^(\S+: )?(make(?!.*(er|able|private|static|lazy)\b)|clamp|cap|limit|round"
    r"|log|print|show|hide|lower.?case|upper.?case|strip|trim|sort|ignore|skip|escape|keep|preserve|include|exclude"
    r"|normali[sz]e|respect|increase|decrease|lower|stop|do not|don't)\b"
)
_REMOVAL = words(r"remov|drop|delet|renam|deprecat|mov(e|ing)|replac|reorder|swap")
_CHANGELOG = re.compile(r"change|history|news|release", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b(\[[\d;:]*[A-Za-z]|\(B)")
_TEMPLATE = re.compile(
    r"<!--.*?(-->|\Z)|^[ \t]*[-*] \[ \][^\n]*|^(Merge (pull|branch|remote)|[\w-]+-by:)[^\n]*", re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Statement:
    """One sentence in which a change describes itself, with where it stands and the kind of change that it tells of."""

    text: str
    source: str
    kind: ChangeKind
    about: str = ""
    """The function in whose docstring it stands."""
    inherits_kind: bool = False
    """Its own words show no kind, so it has that of its message's first sentence."""
    sequel: str = ""
    """The next sentence of its message."""

    def names(self, name: str) -> bool:
        """Tell whether the sentence mentions a name, in any spelling, or stands in that function's docstring."""
        return bool(name) and (name == self.about or bool(mention_of(name).search(self.text)))


def mention_of(name: str) -> re.Pattern[str]:
    """Return a pattern for a name in prose: `parse_date` is also "parse date", and `Integer` is also "integers"."""
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+|[^\W_]+", name)
    spelling = "[ _-]?".join(map(re.escape, parts)) or "(?!)"
    return re.compile(rf"(?<![^\W_]){spelling}s?(?![^\W_])", re.IGNORECASE)


@dataclass(frozen=True)
class Intent:
    """Every sentence in which a change describes itself."""

    statements: tuple[Statement, ...]

    @property
    def kinds(self) -> list[ChangeKind]:
        """The kinds of change that the sentences tell of, in a fixed order; ["unknown"] if none.

        Docs describe the product, so they do not count.
        """
        stated = {each.kind for each in self.statements if each.source != DOCS}
        ordered: tuple[ChangeKind, ...] = "fix", "feature", "change", "removal", "refactor"
        return [kind for kind in ordered if kind in stated] or ["unknown"]

    @property
    def expected(self) -> list[Statement]:
        """The sentences that announce new behaviour: all but those of a refactoring or of no known kind."""
        return [each for each in self.statements if each.kind not in ("refactor", "unknown")]

    @property
    def breaks_compatibility(self) -> bool:
        """Whether an announcement says "breaking" or "incompatible", or starts like "feat!:"."""
        return any(re.search(r"(?i)\bbreaking|incompatib|^\w+(\(.*\))?!:", each.text) for each in self.expected)

    def find(self, names: Iterable[str], wording: re.Pattern[str] | None = None) -> Statement | None:
        """Return the first announcement that mentions one of the names and matches any `wording`, or else None."""
        wanted = list(names)
        fitting = (each for each in self.expected if wording is None or wording.search(each.text))
        return next((each for each in fitting if any(map(each.names, wanted))), None)


def kind_of(sentence: str) -> ChangeKind:
    """Return the kind of change that a sentence tells of, by its keywords; "unknown" if it has none.

    A change to tests, docs, style or speed, or one said to keep behaviour, is a "refactor".
    """
    lead = re.match(r"(fix|feat)(\(.*?\))?!?: (.*)", sentence)
    if _KEEPS.search(sentence) and not lead:
        return "refactor"
    # "Fix the parser and add tests" is a fix, and "Fix tests" is not.
    first = re.split(r"(?i),| and | with | when | in | for | by | that | so ", lead[3] if lead else sentence)[0]
    if _COSMETIC.search(first):
        return "refactor"
    if lead:
        return "fix" if lead[1] == "fix" else "feature"
    patterns: dict[ChangeKind, re.Pattern[str]] = {
        "fix": _FIX,
        "feature": _FEATURE,
        "change": _CHANGE,
        "removal": _REMOVAL,
    }
    if all(map(is_about_code, clauses(sentence))):  # its "now" or "instead of" announces nothing
        del patterns["change"]
    otherwise: ChangeKind = "refactor" if _COSMETIC.search(sentence) else "unknown"
    return next((kind for kind, pattern in patterns.items() if pattern.search(sentence)), otherwise)


def _sentences(text: str) -> list[str]:
    """Split a text into sentences, without colour codes, comments, unticked boxes and trailers."""
    prose = _TEMPLATE.sub("", _COLOUR.sub("", text[:_LONGEST]))
    parts = re.split(r"\n\s*\n|\n\s*(?:[-*+#]+|\d+\.) |(?<=[.!?])\s+", "\n\n" + prose)
    cleaned = (" ".join(part.split()).lstrip("-*+# ")[:_LONGEST_SENTENCE] for part in parts)
    return [part for part in cleaned if re.search(r"\w", part)]


def _of_message(text: str, source: str) -> Iterator[Statement]:
    """Yield a statement for each sentence of a commit message or a description.

    The first sentence sets the tone: what a refactoring says of its insides announces no new behaviour.
    """
    sentences = _sentences(text.replace("\n", "\n\n", 1))
    tone = kind_of(sentences[0]) if sentences else "unknown"
    for sentence, sequel in zip_longest(sentences, sentences[1:], fillvalue=""):
        kind = kind_of(sentence)
        inside = tone == "refactor" and not re.search(r"(?i)\b(now|no longer|breaking|also)\b", sentence)
        inherits = kind == "unknown" or inside
        yield Statement(sentence, source, tone if inherits else kind, inherits_kind=inherits, sequel=sequel)


def _added(old: str, new: str) -> list[str]:
    """Return the sentences of `new` that `old` lacks."""
    before = set(_sentences(old))
    return [sentence for sentence in _sentences(new) if sentence not in before]


def _of_diff(impact: Impact) -> Iterator[Statement]:
    """Yield the announcements that the change adds to changelogs, docs and docstrings."""
    for path in filter(is_doc, impact.paths):
        is_log = bool(_CHANGELOG.search(path))
        for sentence in _added(*(impact.trees[side].text(path) for side in SIDES)):
            kind = kind_of(sentence)
            if len(re.findall(r"[^\W\d]{2,}", sentence)) < 3 or sentence.startswith("Thanks"):  # a heading or a credit
                continue
            if is_log:  # an entry is there to announce something
                yield Statement(sentence, path, "change" if kind == "unknown" else kind)
            elif re.search(r"(?i)\b(now|no longer|versionchanged|removed|deprecated)\b", sentence):
                yield Statement(sentence, DOCS, kind)
    for changed in impact.functions.values():
        if changed.status == "changed":
            for sentence in _added(*(changed.versions[side].docstring for side in SIDES)):
                if re.search(r"(?i)\b(now|no longer|versionchanged)\b", sentence):
                    yield Statement(sentence, DOCS, kind_of(sentence), changed.latest.name)


def read_intent(messages: Iterable[str], description: str, impact: Impact) -> Intent:
    """Return what a change says of itself in its description, its commit messages, and the docs in its diff."""
    statements = list(_of_message(description, "the description"))
    statements += [each for message in messages for each in _of_message(message, "a commit message")]
    return Intent(tuple(dict.fromkeys([*statements, *_of_diff(impact)]))[:_MOST_SENTENCES])


def read_description(file: Path | None, event_file: Path | None) -> str:
    """Return the text of the file, and the title and body of the pull request in a CI event, joined.

    Either may be None. Fail if the event is not JSON.
    """
    parts = [read_text(file, "--description")] if file else []
    if event_file:
        try:
            event = json.loads(read_text(event_file, "--event"))
        except ValueError as error:
            raise AlteronError(f"{event_file}: not JSON ({error}). Give --event the file of a CI event.") from error
        match event:
            case {"pull_request": {"title": str(title)} as request}:
                parts += [title, str(request.get("body") or "")]
    return "\n\n".join(parts)
