"""A classifier behind an HTTP endpoint that takes and returns JSON."""

from collections.abc import Collection, Iterator, Sequence

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, ProxyError, ReadTimeoutError

from alteron.errors import AlteronError
from alteron.models.remote.calling import RemoteServer, in_parallel
from alteron.models.remote.options import Endpoint
from alteron.models.remote.responses import MisfitError, read_predictions
from alteron.models.remote.templates import fill_request, request_fields, require_fit, takes_batch
from alteron.net.keys import Keys
from alteron.net.proxy import pool_for
from alteron.task.inputs import Texts
from alteron.task.labels import label_name
from alteron.task.output import Output
from alteron.task.task import Task

_BATCH = 32
_LONGEST_WAIT = 120  # seconds, as in the openai SDK
_PASSING_FAILURES = 408, 429, 500, 502, 503, 504


class _Retry(urllib3.Retry):
    """urllib3's retry policy, except that it fails where a server asks for too long a wait."""

    def parse_retry_after(self, retry_after: str) -> float:
        """Return the seconds that a Retry-After header asks for, or 0 if it is malformed. Fail if they are over 120."""
        try:
            seconds = super().parse_retry_after(retry_after)
        except InvalidHeader:
            return 0  # back off as if there were no header
        if seconds > _LONGEST_WAIT:  # urllib3's own bound would ask again sooner than the server allows
            raise AlteronError(
                f"Its server asks, in Retry-After, for a wait of over {_LONGEST_WAIT} s. "
                "Run again later, or check your quota."
            )
        return seconds


class EndpointBackend:
    """A backend that posts inputs to a URL as JSON, and reads labels and scores from the response."""

    def __init__(self, options: Endpoint, task: Task, labels: Collection[str]) -> None:
        if task.gives_one_class and not (options.response.label or options.response.scores):
            raise AlteronError("`response`: give the path to `label` too. Only the task score needs none.")
        keys = Keys()
        self._options, self._task, self._labels = options, task, labels
        self._server = RemoteServer(options.url, options, keys)
        self._url = keys.expand_url(options.url)
        self._headers = {name: keys.expand(value) for name, value in options.headers.items()}
        retries = _Retry(
            total=options.retries,
            allowed_methods=["POST"],  # classifying changes nothing, so it is safe to repeat
            status_forcelist=_PASSING_FAILURES,
            backoff_factor=0.5,
            backoff_max=8,
            backoff_jitter=0.25,
            raise_on_status=False,
        )
        with keys.hiding_errors():
            self._pool = pool_for(self._url, maxsize=options.concurrency, timeout=options.timeout, retries=retries)

    def predict(self, inputs: Sequence[Texts], batch_size: int | None) -> Iterator[tuple[Texts, Output]]:
        """Yield each input with its output as responses arrive, with up to `concurrency` requests under way.

        A request holds one input or, if its template takes a batch, `batch_size` of them (32 by default).
        """
        size = (batch_size or _BATCH) if takes_batch(self._options.request) else 1
        batches = [inputs[start : start + size] for start in range(0, len(inputs), size)]
        for batch, predictions in in_parallel(self._ask, batches, self._options.concurrency):
            yield from zip(batch, predictions, strict=True)

    def hide(self, label: str) -> str:
        """Make an unknown label safe to print, since it may be an error that quotes the key."""
        return self._server.keys.hide(label)

    def _safe_name(self, label: str) -> str:
        return label if label_name(label) in self._labels else self.hide(label)

    def _ask(self, batch: Sequence[Texts]) -> list[Output]:
        server = self._server
        require_fit(request_fields(self._options.request), batch[0])
        request = fill_request(self._options.request, batch)
        # No error is chained: a library's own message may hold the URL, with a key in it.
        with server.keys.hiding_errors():
            try:
                response = self._pool.request("POST", self._url, json=request, headers=self._headers, redirect=False)
            except HTTPError as error:
                cause = (error.reason if isinstance(error, MaxRetryError) else None) or error
                if isinstance(cause, ProxyError):
                    raise server.not_proxied(cause.original_error) from None
                raise (server.silent() if isinstance(cause, ReadTimeoutError) else server.unreachable(cause)) from None
        try:
            answer = server.read(response.status, response.data)
            return read_predictions(answer, self._options.response, batch, self._task, self._safe_name)
        except MisfitError as misfit:
            raise server.unexpected(f"which has {misfit}. Check `response` in model.yaml.", response.data) from None
