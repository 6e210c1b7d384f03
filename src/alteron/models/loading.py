"""Starting a model, and ending it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from alteron.console import say
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, listing
from alteron.models.cache.key import cache_key
from alteron.models.elsewhere import connect
from alteron.models.identity import fingerprint
from alteron.models.labels import LabelMap
from alteron.models.local import LocalBackend
from alteron.models.model import Model, naming_errors
from alteron.models.spec import MODEL_FILE, ModelSpec
from alteron.sources.source import Tokenize
from alteron.task.inputs import Texts
from alteron.task.labels import label_name
from alteron.task.task import Task

_EXAMPLES = 200

PendingModel = Callable[[Corpus], Model]
"""Waits until the model is loaded, and returns it ready for that corpus's labels."""


@contextmanager
def start_model(spec: ModelSpec, task: Task) -> Iterator[PendingModel]:
    """Begin to load a model, so that the caller can do other work meanwhile. It is ended when the block is left."""
    with naming_errors(spec):
        spec = spec.for_task(task)
        identity = fingerprint(spec, None)  # first, since a loader may write into its own folder
    if spec.is_elsewhere:
        yield partial(_ready, spec, identity, None)
        return
    with _running(spec) as local:
        yield partial(_ready, spec, identity, local)


@contextmanager
def _running(spec: ModelSpec, tokenizer_only: bool = False) -> Iterator[LocalBackend]:
    """Start a local model's process for the length of the block. Its exit hooks run unless the block fails."""
    with naming_errors(spec):
        local = LocalBackend(spec, tokenizer_only)
    try:
        yield local
        with naming_errors(spec):
            local.runner.finish()
    finally:
        local.runner.kill()


def _ready(spec: ModelSpec, identity: str, local: LocalBackend | None, corpus: Corpus) -> Model:
    """Wait for the model to load, or connect to it, and return it with its label map and its cache key."""
    labels = corpus.manifest.labels
    with naming_errors(spec):
        backend = local or connect(spec, labels)
        if local and local.description.commit:
            identity = fingerprint(spec, local.description.commit)
    hardware = local.description.hardware if local else ""
    if local and spec.cluster and spec.cluster.address:  # the backend names only this machine's device
        hardware += f", workers with {spec.cluster.capacity.gpus} GPUs"
    key = cache_key(spec, identity, labels, hardware, local.packages_sha256 if local else None)

    label_map = LabelMap.of(labels, corpus.manifest.renamed, spec.options.labels)
    declared = getattr(backend, "labels", ())
    if declared and (idle := label_map.idle_keys(declared)):
        say(
            f"Model {spec.version}: it has no label {listing(map(repr, idle))}, so mapping that changes nothing. "
            f"It has {listing(declared)}. Check {spec.labels_option}, or `labels` in its {MODEL_FILE}.",
            "yellow",
        )
    if declared and (
        odd := [name for name, _ in spec.task.thresholds if name not in ("*", *map(label_name, declared))]
    ):
        raise AlteronError(f"Model {spec.version}: `thresholds`: it has no label {odd[0]!r}, only {listing(declared)}.")
    labelled = [each for each in corpus.sources if each.label]
    examples = {each.texts: each.label for each in (labelled or corpus.sources)[: max(_EXAMPLES, 10 * len(labels))]}
    return Model(spec, identity, backend, label_map, examples, spec.options.batch_size, key)


@contextmanager
def open_tokenizer(spec: ModelSpec) -> Iterator[Tokenize]:
    """Load a model's tokenizer alone, and yield a function that gives inputs with the same tokens equal keys.

    Fail for a scikit-learn or spaCy model, or one that does not run on this machine.
    """
    if spec.is_elsewhere or spec.local_kind in ("sklearn", "spacy"):
        raise AlteronError(
            f"Model {spec.version}: It shows no tokenizer. "
            "Give a Hugging Face model, an ONNX model, or a loader of one."
        )
    with _running(spec, tokenizer_only=True) as local:

        def tokenize(inputs: Sequence[Texts]) -> Sequence[Hashable]:
            with naming_errors(spec):
                return list(local.runner.ask("token_keys", list(inputs)))

        with naming_errors(spec):
            _ = local.description
        yield tokenize
