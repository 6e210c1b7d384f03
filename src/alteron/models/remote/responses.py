"""From an endpoint's JSON to predictions, by the paths in model.yaml."""

from collections.abc import Sequence

from pydantic import JsonValue

from alteron.models.remote.options import EACH_INPUT, Response
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.task import Rename, Task


class MisfitError(Exception):
    """A response does not fit the paths that describe it. The message quotes none of it, since it may echo a key."""


def read_predictions(
    answer: JsonValue, paths: Response, batch: Sequence[Texts], task: Task, hide: Rename
) -> list[Output]:
    """Return a batch's outputs, which `paths` lead to in a response's JSON, or raise MisfitError.

    Given the scores of all labels, the highest wins. The names in a set go through `hide`, since any is let through.
    """
    count = len(batch)
    if not task.gives_one_class:
        results = _follow(answer, paths.scores or paths.label or paths.score or "", count)
        try:
            read = [task.read_result(result, texts[0]) for result, texts in zip(results, batch, strict=True)]
            return [Output(task.renamed(label, hide), score) for label, score in read]
        except (TypeError, ValueError):
            raise MisfitError(f"a result that is not {task.result_form}") from None
    if paths.scores:
        return [_best(scores) for scores in _follow(answer, paths.scores, count)]
    labels = [_label(label) for label in _follow(answer, paths.label or "", count)]
    if not paths.score:
        return [Output(label, None) for label in labels]
    scores = _follow(answer, paths.score, count)
    return [Output(label, _score(score)) for label, score in zip(labels, scores, strict=True)]


def _follow(answer: JsonValue, path: str, count: int) -> list[JsonValue]:
    """Return the values at a dotted path, in which * takes every item of a list. There must be `count` of them."""
    found = [answer]
    for step in filter(None, path.split(".")):
        found = [child for value in found for child in _children(value, step, path)]
    if len(found) != count:
        amount = "few" if len(found) < count else "many"
        raise MisfitError(f"too {amount} results at {path!r}: {len(found)} for {count} inputs")
    return found


def _children(value: JsonValue, step: str, path: str) -> list[JsonValue]:
    if isinstance(value, dict) and step in value:
        return [value[step]]
    if isinstance(value, list) and step == EACH_INPUT:
        return value
    if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
        return [value[int(step)]]
    raise MisfitError(f"no {'list' if step == EACH_INPUT else repr(step)} on the path {path!r}")


def _label(value: JsonValue) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if not isinstance(value, str | int) or value == "":
        raise MisfitError("a label that is neither a name nor a whole number")
    return str(value)


def _score(value: JsonValue) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise MisfitError("a score that is not a number")
    if not 0 <= round(value, 4) <= 1:
        raise MisfitError("a score that is NaN or not a probability from 0 to 1")
    return float(value)


def _best(scores: JsonValue) -> Output:
    """Return the top label and its score, from a mapping, a list of labelled scores, or a list of numbers."""
    pairs: list[tuple[JsonValue, JsonValue]]
    match scores:
        case dict() if scores:
            pairs = list(scores.items())
        case [dict(), *_]:
            pairs = [(item.get("label"), item.get("score")) for item in scores if isinstance(item, dict)]
            if len(pairs) < len(scores):
                raise MisfitError("a list of scores in which some have no label")
        case [_, _, *_]:  # one number alone would always win
            pairs = list(enumerate(scores))
        case _:
            raise MisfitError("no mapping or list with a score for each label")
    # Ties go by name, never by position.
    return Output(*max(sorted((_label(label), _score(score)) for label, score in pairs), key=lambda pair: pair[1]))
