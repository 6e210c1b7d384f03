"""What endpoints and LLMs share: a bound on requests in flight, and the words for a server that fails."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from typing import Any, TypeVar

from alteron.errors import AlteronError
from alteron.models.remote.options import RemoteOptions
from alteron.net.keys import Keys

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_CHECK_THE_PROXY = "Check HTTPS_PROXY or HTTP_PROXY, or name the server in NO_PROXY."


def in_parallel(call: Callable[[_Job], _Result], jobs: Sequence[_Job], most: int) -> Iterator[tuple[_Job, _Result]]:
    """Call a function on each job, in up to `most` threads, and yield each job with its result as it finishes.

    A further job starts only when a result is taken, so none starts after a failure, which is raised.
    """
    done: SimpleQueue[tuple[_Job, _Result] | BaseException] = SimpleQueue()
    # Unlike an executor's, this pool's threads are daemons: a request that hangs does not hold up the exit.
    with ThreadPool(most) as pool:

        def start(some: Sequence[_Job]) -> None:
            for job in some:
                pool.apply_async(lambda job: (job, call(job)), [job], callback=done.put, error_callback=done.put)

        start(jobs[:most])
        for position in range(most, most + len(jobs)):
            outcome = done.get()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
            start(jobs[position : position + 1])


@dataclass(frozen=True)
class RemoteServer:
    """The server of an endpoint or an LLM: it decodes its responses, and words its failures without showing a key."""

    written_url: str
    """As model.yaml has it, with the names of variables and not their values."""
    options: RemoteOptions
    keys: Keys

    @property
    def url(self) -> str:
        """What messages call the server: its URL without the query, which may hold a key under any name."""
        return self.written_url.partition("?")[0]

    def read(self, status: int, body: bytes) -> Any:
        """Return the JSON in a response's body. Fail if the status is not 2xx, or the body is not JSON."""
        if not 200 <= status < 300:
            raise self._refused(status, body)
        try:
            return json.loads(body)
        except ValueError:
            raise self.unexpected("which is not JSON. Check the URL and the server's log.", body) from None

    def _refused(self, status: int, body: bytes) -> AlteronError:
        """Return the error for an HTTP status that is no success, with advice that suits it."""
        if 300 <= status < 400:
            fix = "Redirects are not followed, since they could take a key elsewhere. Give the final URL."
        elif status in (401, 403):
            fix = "Check the key, and that model.yaml names its variable."
        elif status == 407:
            fix = _CHECK_THE_PROXY
        elif status == 429:
            fix = "Lower `concurrency`, raise `retries`, or check your quota."
        elif status >= 500:
            fix = "Check the server's log, or raise `retries`."
        else:
            fix = "Check the URL and the request in model.yaml."
        return AlteronError(f"{self.url} answered HTTP {status} with {self._quoted(body)}. {fix}")

    def unexpected(self, problem: str, body: bytes) -> AlteronError:
        """Return the error for a response that cannot be used: the start of its body, and then `problem`."""
        return AlteronError(f"{self.url} answered with {self._quoted(body)}, {problem}")

    def silent(self) -> AlteronError:
        """Return the error for a server that did not answer within the timeout."""
        return AlteronError(
            f"{self.url} did not answer within {self.options.timeout:g} s. "
            "Check the server, raise `timeout`, or lower `concurrency`."
        )

    def unreachable(self, cause: BaseException) -> AlteronError:
        """Return the error for a connection to the server that failed."""
        return AlteronError(
            f"The connection to {self.url} failed: {self.keys.hide(str(cause))}. "
            "Check the URL, and that the server is running."
        )

    def not_proxied(self, cause: BaseException) -> AlteronError:
        """Return the error for a proxy that failed to pass a request on."""
        return AlteronError(f"The proxy for {self.url} failed: {self.keys.hide(str(cause))}. {_CHECK_THE_PROXY}")

    def _quoted(self, body: bytes) -> str:
        return self.keys.excerpt(body.decode(errors="replace")) if body.strip() else "an empty body"
