"""The backends of models that run somewhere else. Each module is imported only when such a model is used."""

from collections.abc import Collection

from alteron.errors import AlteronError
from alteron.models.backends.backend import Backend
from alteron.models.spec import ModelSpec
from alteron.task.labels import label_name


def connect(spec: ModelSpec, labels: Collection[str]) -> Backend:
    """Return the backend of an endpoint, an LLM or a file of answers. An LLM is prompted with the data's `labels`."""
    options = spec.options
    if options.endpoint:
        from alteron.models.remote.endpoint import EndpointBackend

        return EndpointBackend(options.endpoint, spec.task, labels)
    if options.llm:
        from alteron.models.remote import llm

        if not spec.task.gives_one_class:
            raise AlteronError("A prompted LLM can give only one class. For this task, write a loader that calls it.")
        # Under `labels:` the model is asked for, and answers with, the names on the left.
        unmapped = set(labels) - set(map(label_name, options.labels.values()))
        if len(unmapped) + len(options.labels) < 2:
            raise AlteronError("An LLM must be told the classes. Declare each, as in --labels spam=spam ham=ham")
        return llm.load(options.llm, spec.root, {*unmapped, *map(label_name, options.labels)})
    from alteron.models import answers

    assert options.predictions
    return answers.load(spec.root / options.predictions, spec.task)
