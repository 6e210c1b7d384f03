"""The `endpoint:` and `llm:` sections of model.yaml."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import parse_qsl

from pydantic import AfterValidator, Field, JsonValue, field_validator, model_validator

from alteron.config.schema import Count, NotABool, Section, Text
from alteron.models.remote.templates import check_request, takes_batch
from alteron.net.keys import VARIABLE

EACH_INPUT = "*"

_NAMES_A_KEY = re.compile(r"(authorization|auth|key|token|secret|password|cookie|signature|\bsig)$", re.IGNORECASE)
_LOOKS_LIKE_A_KEY = re.compile(r"\b(sk-|hf_|gsk_)[\w-]{20,}|^(Bearer|Basic) ")


def _no_literal_key(name: str, value: str) -> None:
    if not VARIABLE.search(value) and (_NAMES_A_KEY.search(name) or _LOOKS_LIKE_A_KEY.search(value)):
        raise ValueError(
            f"{name} seems to hold a key, and this file gets committed. "
            "Put the key in an environment variable, and write ${NAME} in its place."
        )


def _url(url: str) -> str:
    """Return a URL, or fail if a login or a key is written out in it."""
    address, _, query = url.partition("?")
    if re.match(r"(\w+://)?[^/]*@", address):
        raise ValueError("a user and password do not belong in the URL. Send them from the environment, in a header.")
    for name, value in [("the URL", address), *parse_qsl(query)]:
        _no_literal_key(name, value)
    return url


_Url = Annotated[str, AfterValidator(_url)]


class RemoteOptions(Section):
    """The settings that endpoints and LLMs share: headers, requests at once, timeout and retries."""

    headers: Mapping[str, Text] = {}
    concurrency: Annotated[Count, Field(le=256)] = 4
    timeout: Annotated[float, Field(gt=0, le=3600), NotABool] = 60
    """Seconds for which the server may stay silent."""
    retries: Annotated[int, Field(ge=0, le=20), NotABool] = 4

    @field_validator("headers", mode="before")
    @classmethod
    def _names_and_values(cls, headers: object) -> object:
        # The usual error for a wrong type would quote the value, which may be a key.
        if not isinstance(headers, Mapping) or any(isinstance(value, list | dict) for value in headers.values()):
            raise ValueError("expected lines of `Name: value`, such as `Authorization: Bearer ${TOKEN}`.")
        return headers

    @field_validator("headers")
    @classmethod
    def _no_keys(cls, headers: Mapping[str, str]) -> Mapping[str, str]:
        for name, value in headers.items():
            _no_literal_key(name, value)
        return headers


class Response(Section):
    """Where an endpoint's JSON holds the label and the score, or all scores, as paths like predictions.*.label."""

    label: Text | None = None
    score: Text | None = None
    scores: Text | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.label or self.score) == bool(self.scores):
            raise ValueError("give the path to `label`, with `score` if there is one, or else to `scores` alone.")
        return self


class Endpoint(RemoteOptions):
    """The `endpoint:` section: a URL, the template of the JSON to post to it, and how to read the response."""

    url: _Url
    request: JsonValue
    response: Response

    @field_validator("request")
    @classmethod
    def _takes_inputs(cls, request: JsonValue) -> JsonValue:
        check_request(request)
        return request

    @model_validator(mode="after")
    def _an_answer_for_each_input(self) -> Self:
        for name, path in self.response.model_dump(exclude_none=True).items():
            stars = path.split(".").count(EACH_INPUT)
            if stars > 1 or (takes_batch(self.request) and not stars):
                raise ValueError(
                    f"response.{name} needs one {EACH_INPUT} where the list has an item for each input, "
                    "as in predictions.*.label."
                )
        return self


class Llm(RemoteOptions):
    """The `llm:` section: an OpenAI-compatible server, the model to ask there, and the prompt."""

    base_url: _Url
    model: Text
    api_key_env: str | None = None
    prompt: str | None = None
    prompt_file: str | None = None
    system: str | None = None
    parameters: Mapping[str, JsonValue] = {}

    @field_validator("api_key_env")
    @classmethod
    def _a_name(cls, name: str | None) -> str | None:
        # Capitals only, so that a key pasted here is not printed as the name of a missing variable.
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("expected a variable's name in capitals, such as OPENAI_API_KEY, and never the key.")
        return name

    @field_validator("parameters")
    @classmethod
    def _not_ours(cls, parameters: Mapping[str, JsonValue]) -> Mapping[str, JsonValue]:
        for name in "model", "messages", "stream", "api_key":
            if name in parameters:
                raise ValueError(f"`{name}` cannot be set here. Remove it.")
        return parameters

    @model_validator(mode="after")
    def _one_prompt(self) -> Self:
        if bool(self.prompt) == bool(self.prompt_file):
            raise ValueError("give either `prompt` or `prompt_file`.")
        return self

    def files(self, folder: Path) -> list[Path]:
        """Return a list of the path of `prompt_file` in `folder`, or an empty list if the prompt is inline."""
        return [folder / self.prompt_file] if self.prompt_file else []
