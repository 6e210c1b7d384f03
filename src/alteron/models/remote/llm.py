"""A prompted language model behind an OpenAI-compatible API."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from alteron.console import say
from alteron.errors import AlteronError, require_extra
from alteron.models.backends.backend import Backend
from alteron.models.remote.calling import RemoteServer, in_parallel
from alteron.models.remote.options import Llm
from alteron.models.remote.templates import check_placeholders, fields_in, fill, require_fit
from alteron.net.chat import Chat
from alteron.net.completion import is_filtered_prompt, read_completion
from alteron.net.keys import Keys
from alteron.storage.text import read_text
from alteron.task.inputs import Texts
from alteron.task.labels import label_name
from alteron.task.output import NO_ANSWER, Output

_MAX_TOKENS = 16
_FILTERED = "(stopped by a content filter)"
_WRAPPING = "\\s\"'`*_\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_BEFORE, _AFTER = f"[{_WRAPPING}#>]*", f"[{_WRAPPING}.!\u3002]*"


def read_label(answer: str, labels: Collection[str]) -> str:
    """Return the label that is the whole answer, apart from case, quotes and marks, or else NO_ANSWER.

    Searching the answer for one would read "not positive" as positive.
    """
    name = label_name(answer)
    fitting = [label for label in labels if re.fullmatch(_BEFORE + re.escape(label_name(label)) + _AFTER, name)]
    # Labels may differ by the very marks that are ignored, as * and ** do.
    return max(fitting, key=len, default=NO_ANSWER)


class _LlmBackend:
    """A backend that prompts a chat model with each input, and reads its answer as a label."""

    def __init__(self, options: Llm, prompt: str, labels: Collection[str]) -> None:
        keys = Keys()
        self._options = options
        self._labels = sorted(labels)
        self._messages = ([("system", options.system)] if options.system else []) + [("user", prompt)]
        self._server = RemoteServer(options.base_url, options, keys)
        self._shown_an_answer = False
        headers = {}
        if options.api_key_env:
            headers["Authorization"] = "Bearer " + keys.read(options.api_key_env, "`api_key_env`")
        headers |= {name.title(): keys.expand(value) for name, value in options.headers.items()}
        with keys.hiding_errors():
            self._chat = Chat(keys.expand_url(options.base_url), headers, options.timeout, options.retries)

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its label, or NO_ANSWER, and no score. Each input is a request of its own."""
        for texts, answer in in_parallel(self._ask, inputs, self._options.concurrency):
            label = read_label(answer, self._labels)
            if label == NO_ANSWER and not self._shown_an_answer:
                self._shown_an_answer = True
                shown = self._server.keys.excerpt(answer)
                say(f"{self._options.model} answered {shown}, which is not a label. Such answers count as wrong.")
            yield texts, Output(label, None)

    def _ask(self, texts: Texts) -> str:
        import openai

        server = self._server
        require_fit(fields_in(*(template for _, template in self._messages)), texts)
        messages: list[Any] = [
            {"role": role, "content": fill(template, texts, labels=", ".join(self._labels))}
            for role, template in self._messages
        ]
        with server.keys.hiding_errors():
            try:
                status, body = self._chat.send(self._options.model, messages, _MAX_TOKENS, self._options.parameters)
            except openai.APITimeoutError:
                raise server.silent() from None
            except openai.APIConnectionError as error:
                raise server.unreachable(error.__cause__ or error) from None
        return self._answer(status, body)

    def _answer(self, status: int, body: bytes) -> str:
        """Return what the model answered, and stop the run if it did not get to answer.

        Counted as wrong answers, a provider's faults would lower the baseline, and so hide a regression.
        """
        if is_filtered_prompt(status, body):
            return _FILTERED
        completion = read_completion(self._server.read(status, body))
        if completion is None:
            problem = "which is not a chat completion in text. Check `base_url`, which usually ends in /v1."
        elif completion.ending == "filtered":
            return _FILTERED
        elif completion.ending == "unknown":
            reason = self._server.keys.excerpt(completion.finish_reason)
            problem = f"whose finish_reason {reason} is not that of a whole answer. Check its log, and run again."
        elif read_label(completion.answer, self._labels) != NO_ANSWER:
            return completion.answer
        elif completion.ending == "out of tokens":  # without its tags, cut-off reasoning looks like a wordy answer
            problem = "in which the tokens ran out before a label. Raise `max_tokens` under `parameters`."
        elif completion.ending == "not stated":
            problem = "which has no label, and no finish_reason to show that it is whole. Check the server's log."
        elif completion.reasoned and not completion.answer.strip():
            problem = "which holds reasoning and no answer. Check `stop` under `parameters`, and the server's set-up."
        else:
            return completion.answer
        raise self._server.unexpected(problem, body)


def load(options: Llm, folder: Path, labels: Collection[str]) -> Backend:
    """Return the backend of an LLM that chooses among `labels`. A `prompt_file` is read from `folder`.

    Fail if the openai package is missing, or neither the prompt nor the system message shows the input.
    """
    require_extra("openai", "A prompted LLM", "openai")
    prompt = options.prompt or read_text(options.files(folder)[0], "`prompt_file`")
    try:
        check_placeholders(prompt, options.system or "")
    except ValueError as error:
        raise AlteronError(f"The prompt does not show the input: {error}") from error
    return _LlmBackend(options, prompt, labels)
