"""The chat completions of an OpenAI-compatible API."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl

_PLAIN_HEADERS = "accept", "content-type", "user-agent"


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

    def send(self, model: str, messages: Sequence[Any], parameters: Mapping[str, object]) -> tuple[int, bytes]:
        """Ask for one completion, and return the HTTP status and the raw body, even if the status is an error.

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
