"""The chat completions of an OpenAI-compatible API."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

_PLAIN_HEADERS = "accept", "content-type", "user-agent"
_FOR_REASONING = 4000  # tokens, on top of the answer's


class Chat:
    """A client of one OpenAI-compatible server's chat completions.

    It sends the given headers and none from the environment, and follows no redirect, which could take a key elsewhere.
    """

    def __init__(self, url: str, headers: Mapping[str, str], timeout: float, retries: int) -> None:
        import openai

        address, _, query = url.partition("?")  # the SDK would add its path after the query
        self._client = openai.OpenAI(
            base_url=address.removesuffix("/chat/completions"),  # Azure's portal shows the whole URL
            default_query=dict(parse_qsl(query, keep_blank_values=True)),
            api_key="unused",  # given none, the SDK takes OPENAI_API_KEY
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        # The SDK makes headers of other OPENAI_* variables too.
        ambient = *self._client.default_headers, "Authorization"
        kept = {*_PLAIN_HEADERS, *map(str.lower, headers)}
        self._headers = {name: openai.Omit() for name in ambient if name.lower() not in kept} | dict(headers)
        self._refused: set[str] = set()

    def send(
        self, model: str, messages: Sequence[Any], most_tokens: int, parameters: Mapping[str, object]
    ) -> tuple[int, bytes]:
        """Ask for one completion of so many tokens, and return the HTTP status and the raw body, even for an error.

        The temperature is 0. `parameters` come on top, and None among them takes a setting away. A reasoning model
        refuses that temperature and `max_tokens`, and is then asked without the one, and with room to reason.
        """
        while True:
            refused, defaults = set(self._refused), dict[str, object](temperature=0, max_tokens=most_tokens)
            if "max_tokens" in refused or "max_completion_tokens" in parameters:
                defaults = {"temperature": 0, "max_completion_tokens": most_tokens + _FOR_REASONING}
            chosen = {name: value for name, value in defaults.items() if name not in refused} | dict(parameters)
            status, body = self._post(model, messages, {name: it for name, it in chosen.items() if it is not None})
            name = _refused_parameter(body) if status == 400 else None
            if name not in ("temperature", "max_tokens") or name in (*refused, *parameters):
                return status, body
            self._refused.add(name)

    def _post(self, model: str, messages: Sequence[Any], parameters: Mapping[str, object]) -> tuple[int, bytes]:
        """Send one request, and return the status and the raw body.

        The body is raw since the SDK passes off any body as a completion. Raises the SDK's APIConnectionError, of which
        APITimeoutError is one. Its text may quote a key.
        """
        import openai

        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=model, messages=messages, extra_body=parameters, extra_headers=self._headers
            )
        except openai.APIStatusError as error:
            return error.status_code, error.response.content
        return response.status_code, response.content


def _refused_parameter(body: bytes) -> str | None:
    """Return the parameter that an error says the model does not support, if it says so."""
    with suppress(ValueError):
        match json.loads(body):
            case {"error": {"param": str(name), "code": "unsupported_parameter" | "unsupported_value"}}:
                return name
    return None
