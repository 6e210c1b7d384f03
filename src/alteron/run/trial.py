"""One relation on one text."""

from alteron.config.schema import ENGLISH, Task
from alteron.corpus.following import Trial, follow_up
from alteron.corpus.parsing import parse
from alteron.corpus.registry import read_registry
from alteron.corpus.relation import Example
from alteron.errors import AlteronError, listing, unknown
from alteron.sources.source import NLI_LABELS, Texts, label_name

_USUAL_LABELS: dict[Task, tuple[str, ...]] = {"sentiment": ("positive", "negative"), "nli": NLI_LABELS, "topic": ("",)}


def try_relation(mr_id: str, texts: Texts, label: str | None, task: Task | None, seed: int) -> Trial:
    """Gives what a corpus with this seed would hold for the text."""
    registry = read_registry()
    if mr_id not in registry.entries:
        raise AlteronError(unknown("relation", mr_id, registry.entries))
    if not all(map(str.strip, texts)):
        raise AlteronError("A text is empty. Give the relation something to change.")
    relation = registry.load(mr_id)
    tasks = relation.entry.tasks
    if task and task not in tasks:
        raise AlteronError(f"The relation {mr_id!r} is for {listing(tasks)}, not {task}. Leave --task out.")
    fitting = [each for each in ([task] if task else tasks) if (each == "nli") == (len(texts) == 2)]
    if not fitting:
        wanted = "one text, in quotes" if len(texts) == 2 else "two texts: a premise and a hypothesis"
        raise AlteronError(f"For {task or listing(tasks)}, the relation {mr_id!r} takes {wanted}.")
    docs = next(parse([texts], relation.entry.needs_entities)) if relation.entry.parsed else ()
    labels = _USUAL_LABELS[fitting[0]] if label is None else (label_name(label),)
    language = ENGLISH if relation.entry.suits(ENGLISH) else relation.entry.language
    try:
        results = {each: follow_up(relation, Example(fitting[0], each, texts, docs, language), seed) for each in labels}
    except (Exception, SystemExit) as error:
        raise AlteronError(relation.describe_failure(texts[0], error)) from error
    return Trial(relation.entry.expectation, texts, results)
