"""A model that runs on this machine, as its caller sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from alteron.console import say
from alteron.models.backends.backend import NOTICES
from alteron.models.backends.batching import OutputsByTokens
from alteron.models.backends.host import Host, ModelDescription
from alteron.models.backends.lexicon import Lexicon
from alteron.models.backends.reader import TokenizerView
from alteron.models.backends.recipe import Recipe
from alteron.models.identity import environment_of
from alteron.models.spec import ModelSpec
from alteron.models.worker.process import WorkerProcess
from alteron.models.worker.protocol import Access
from alteron.task.inputs import Texts
from alteron.task.output import Output


class LocalBackend:
    """The backend of a model that runs on this machine. It passes each request to the model's own process.

    Loading starts at once, in the background. A live object stays in this process instead.
    """

    def __init__(self, spec: ModelSpec, tokenizer_only: bool = False) -> None:
        self.environment = environment_of(spec)
        self.packages_sha256 = self.environment.sha256(of_every_package=spec.may_call_anything)
        is_live = spec.live is not None
        self.runner = _InThisProcess() if is_live else WorkerProcess(self.environment.python, spec.options.timeout)
        self._loading = self.runner.ask("load_tokenizer" if tokenizer_only else "load", _recipe(spec))

    @cached_property
    def description(self) -> ModelDescription:
        """What is known of the loaded model. The first use waits for it to load, and fails if it cannot."""
        [loaded] = self._loading
        return loaded  # type: ignore[no-any-return]

    @property
    def labels(self) -> Sequence[str]:
        """Every label that the model can give, as it spells them. Empty if that is not known."""
        return self.description.labels

    def classes(self) -> list[str]:
        """Return `labels` or, for a function, those that its results have shown since it was loaded."""
        return list(self.labels or self.runner.ask("classes"))

    def predict(
        self, inputs: Sequence[Texts], batch_size: int | None, known: OutputsByTokens | None = None
    ) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output, in any order. A model of tokens skips the sequences in `known`."""
        usable = dict(known or {}) if self.description.batch_limits else {}
        return self.runner.ask("predict", list(inputs), batch_size, usable)

    def reader(self) -> TokenizerView | None:
        """Return a view of the model's tokenizer, which splits texts in the model's process. None if it shows none."""
        results: list[TokenizerView | None] = list(self.runner.ask("reader"))
        if (settings := results[0]) is None:
            return None
        return replace(settings, split=lambda inputs: list(self.runner.ask("split", list(inputs))))

    def lexicon(self) -> Lexicon | None:
        """Return the model's vocabulary with its weights, as far as it shows those."""
        results: list[Lexicon | None] = list(self.runner.ask("lexicon"))
        return results[0]

    @cached_property
    def network(self) -> str | None:
        """A hash of the model's weights and settings, without its tokenizer. None if it shows none."""
        results: list[str | None] = list(self.runner.ask("network"))
        return results[0]


class _InThisProcess:
    """Stands in for a WorkerProcess, for a live object. It watches no files."""

    def __init__(self) -> None:
        self.accesses: dict[str, Access] = {}
        self._host = Host()

    def ask(self, method: str, *arguments: object) -> Iterator[Any]:
        """Yield the results of one of Host's methods, and then print the backend's notices."""
        try:
            yield from self._host.answer(method, arguments)
        finally:
            while NOTICES:
                say(NOTICES.pop(0), "yellow")

    def finish(self) -> None:
        """Do nothing, since a live object is its owner's to end."""

    kill = finish


def _recipe(spec: ModelSpec) -> Recipe:
    options, loader = spec.options, spec.loader
    file = spec.loader_file if loader else spec.model_file
    return Recipe(
        kind=spec.local_kind,
        version=spec.version,
        task=spec.task,
        folder=str(spec.folder) if spec.folder else None,
        file=str(file) if file else None,
        module=spec.loader_module,
        function=loader.function if loader else "",
        hub=options.hub,
        revision=options.revision,
        max_length=options.max_length,
        trusted_types=options.trusted_types,
        live=spec.live,
        environment=spec.python or options.requirements or options.python,
    )
