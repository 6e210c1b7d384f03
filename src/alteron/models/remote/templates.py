"""Putting inputs into a prompt or a JSON request. A user's text is only ever a value: nothing in it is expanded."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pydantic import JsonValue

from alteron.errors import AlteronError
from alteron.task.inputs import PAIR, SINGLE, TEXT_PAIR, Texts
from alteron.task.tasks import FIELDS

_EACH = "$each"
_ALL_TEXTS = "{texts}"
_INPUT = re.compile(rf"\{{({'|'.join(FIELDS)})\}}")


def fields_in(*templates: str) -> set[str]:
    """Return the names of the input's texts that the templates ask for."""
    return {name for text in templates for name in _INPUT.findall(text)}


def request_fields(template: JsonValue) -> set[str]:
    """Return the names of the input's texts that a request's template asks for."""
    return fields_in(*(text for text, _ in _strings(template)))


def check_placeholders(*templates: str) -> None:
    """Raise ValueError unless the templates together hold the names of one text, or of both texts of a pair."""
    if fields_in(*templates) not in map(set, (SINGLE, PAIR, TEXT_PAIR)):
        raise ValueError(
            'it must hold either "{text}", or both "{premise}" and "{hypothesis}", or both "{text}" and '
            '"{text_pair}" (in YAML, quoted).'
        )


def require_fit(fields: set[str], texts: Texts) -> None:
    """Fail if templates ask for one text of a pair, or for two of a single text."""
    if len(fields) != len(texts):
        kind, fix = ("single texts", "{text}") if len(texts) == 1 else ("pairs", "{text} and {text_pair}")
        asked = " and ".join(f"{{{name}}}" for name in FIELDS if name in fields)
        raise AlteronError(f"It asks for {asked}, but the data has {kind}. Use {fix}, or check the task.")


def fill(template: str, texts: Texts, **more: str) -> str:
    """Return a template with its placeholders replaced by an input's texts and by `more`. Other braces stay."""
    values = {name: text for names in (PAIR, TEXT_PAIR) for name, text in zip(names, texts, strict=False)} | more
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)


def check_request(template: JsonValue) -> None:
    """Raise ValueError unless a request's template shows the input, and takes either one input or a batch."""
    strings = list(_strings(template))
    check_placeholders(*(text for text, _ in strings))
    if len({repeated for text, repeated in strings if _INPUT.search(text)}) > 1:
        raise ValueError(f"it takes both one input and a batch. Put every placeholder under {_EACH}, or none.")


def takes_batch(template: JsonValue) -> bool:
    """Tell whether a request's template takes many inputs at once, through $each or {texts}."""
    return any(repeated for text, repeated in _strings(template) if _INPUT.search(text))


def fill_request(template: JsonValue, batch: Sequence[Texts]) -> JsonValue:
    """Return the JSON to send: $each and {texts} become lists over the batch, and other strings get its first input."""
    if (item := _repeated_item(template)) is not None:
        return [fill_request(item, [texts]) for texts in batch]
    if isinstance(template, dict):
        return {key: fill_request(value, batch) for key, value in template.items()}
    if isinstance(template, list):
        return [fill_request(value, batch) for value in template]
    return fill(template, batch[0]) if isinstance(template, str) else template


def _repeated_item(template: JsonValue) -> JsonValue:
    """Return what to send once per input, where `template` stands for a list over the batch; otherwise None."""
    if not (isinstance(template, Mapping) and _EACH in template):
        return "{text}" if template == _ALL_TEXTS else None
    if len(template) > 1:
        raise ValueError(f"{_EACH} becomes a list, so it can have no other key beside it.")
    return template[_EACH]


def _strings(template: JsonValue, repeated: bool = False) -> Iterator[tuple[str, bool]]:
    """Yield each string in a template, with whether it is repeated for each input."""
    if (item := _repeated_item(template)) is not None:
        yield from _strings(item, repeated=True)
    elif isinstance(template, dict | list):
        for value in template.values() if isinstance(template, dict) else template:
            yield from _strings(value, repeated)
    elif isinstance(template, str):
        yield template, repeated
