"""One relation on one text."""

import json

from alteron.config.params import corpus_params
from alteron.config.schema import ENGLISH
from alteron.errors import AlteronError, listing, unknown
from alteron.relations.applying import Preview, follow_up
from alteron.relations.interface import Example
from alteron.relations.parsing import parse
from alteron.relations.registry import read_registry
from alteron.task.inputs import Texts
from alteron.task.tasks import TASKS, Task, TaskName


def try_relation(
    mr_id: str, texts: Texts, label: str | None, task: TaskName | None, seed: int, language: str | None = None
) -> Preview:
    """Return the follow-ups that a corpus with this seed would hold for one input, or why the relation skips it.

    Without a label, each of the task's usual ones is tried. Without a task, it is the relation's first that takes so
    many texts. Without a language, it is English or else the relation's first. Fail if the relation is unknown, does
    not suit the input, or raises an error.
    """
    registry = read_registry()
    if mr_id not in registry.entries:
        raise AlteronError(unknown("relation", mr_id, registry.entries))
    if not all(map(str.strip, texts)):
        raise AlteronError("A text is empty. Give the relation something to change.")
    relation = registry.load(mr_id)
    tasks = relation.entry.tasks
    if task and task not in tasks:
        raise AlteronError(f"The relation {mr_id!r} is for {listing(tasks)}, not {task}. Leave --task out.")
    fitting = [each for each in ([task] if task else tasks) if TASKS[each].takes(len(texts))]
    if not fitting:
        wanted = "one text, in quotes" if len(texts) == 2 else "two texts: a premise and a hypothesis"
        raise AlteronError(f"For {task or listing(tasks)}, the relation {mr_id!r} takes {wanted}.")
    docs = next(parse([texts], relation.entry.needs_entities)) if relation.entry.parsed else ()
    usual_labels = TASKS[fitting[0]].usual_labels or ("",)
    labels = usual_labels if label is None else (_read_label(label, TASKS[fitting[0]], texts[0]),)
    if language is None:
        language = ENGLISH if relation.entry.suits(ENGLISH) else relation.entry.language.split()[0]
    language = corpus_params("command line", task=fitting[0], language=language).language
    registry.select([mr_id], fitting[0], language)  # fails if the relation is for another language
    try:
        results = {each: follow_up(relation, Example(fitting[0], each, texts, docs, language), seed) for each in labels}
    except (Exception, SystemExit) as error:
        raise AlteronError(relation.describe_failure(texts[0], error)) from error
    return Preview(relation.entry.expectation, texts, results)


def _read_label(label: str, task: Task, text: str) -> str:
    """Return a label from the command line, where a set or a number is written as JSON."""
    try:
        return task.read_label(label if task.gives_one_class else json.loads(label), text)
    except ValueError as error:
        raise AlteronError(f"--label: for the task {task.name}, give as JSON {task.result_form}.") from error
