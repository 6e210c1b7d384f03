"""Keys come from the environment, and are taken out of whatever a server or a library says back."""

import html
import logging
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from urllib.parse import quote, unquote
from urllib.request import getproxies

from alteron.errors import AlteronError, excerpt

VARIABLE = re.compile(r"\$\{(\w+)\}")

# These log a request's URL or a response's headers. A filter sees only its own logger's records, not its children's.
_LOGGERS = (
    *(f"urllib3.{part}" for part in ("connection", "connectionpool", "poolmanager", "response", "util.retry")),
    *(f"{core}.{part}" for core in ("httpcore", "httpcore2") for part in ("connection", "http11", "proxy", "socks")),
    *("httpx", "httpx2", "openai._base_client"),
)
_FRAGMENT = 4  # characters; providers show this many of a key that they reject
_SEARCHED = 10_000  # characters of a text of which only the start is shown
_LOGIN = re.compile(r"(?:\w+://)?([^:]*:(?!//)(.*))@")
_INNER_VALUE = re.compile(r"(?<=[ =])[^ =&;]+")  # as in "Bearer ..." and "?key=..."
_KEY_IN_QUERY = re.compile(r"[?&]([\w-]*(?:key|token|secret|password|auth|sig|code)\w*)=([^&$]+)", re.IGNORECASE)
_BACKSLASHED = re.compile(r"\\(?:u00|x)([0-9a-fA-F]{2})|\\(\W)")


class Keys(logging.Filter):
    """The secrets that one model's requests carry: values from the environment, and the proxies' passwords."""

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[str, str] = {}
        for scheme, address in getproxies().items():
            self._keep_login(address, f"{scheme.upper()}_PROXY")

    def read(self, name: str, option: str | None = None) -> str:
        """Return an environment variable's value, and hide it from now on. Fail if it is empty or not printable ASCII.

        Where an `option` gave the name, errors name the option instead: people paste the key itself there.
        """
        value = os.environ.get(name, "").strip()
        variable = f"The environment variable that {option} names" if option else f"The environment variable {name}"
        if not value:
            raise AlteronError(f"{variable} is not set, or is empty. Set it, and run again.")
        if not (value.isascii() and value.isprintable()):
            raise AlteronError(f"{variable} holds a line break or is not ASCII. Set it again.")
        self._keep(name, value, *_INNER_VALUE.findall(value))
        self._keep_login(value, name)
        return value

    def expand(self, text: str) -> str:
        """Return a text with each ${NAME} replaced by that variable's value, which is hidden from then on."""
        return VARIABLE.sub(lambda found: self.read(found[1]), text)

    def expand_url(self, url: str) -> str:
        """Return a URL with its variables filled in, or fail if it is not http(s).

        A password or a key that is written out in it is hidden from then on, like the variables' values.
        """
        self._keep_login(url, "password")
        for name, value in _KEY_IN_QUERY.findall(url):
            self._keep(name, value)
        address, mark, query = url.partition("?")
        address = self.expand(address)
        if not re.match(r"https?://[^/]", address, re.IGNORECASE):
            raise AlteronError(f"{self.hide(url)} is not a URL. It must start with http:// or https:// and a host.")
        return address + mark + VARIABLE.sub(lambda found: quote(self.read(found[1]), safe=""), query)

    def hide(self, text: str) -> str:
        """Put ${NAME} in place of each secret, and of each fragment of one, in any case and however it is escaped.

        This errs towards hiding, so it is for messages and never for data.
        """
        plain = _unescaped(text)
        owners = [""] * len(plain)
        for secret, name in self._names.items():
            size = min(len(secret), _FRAGMENT)
            fragments = {secret[at : at + size].lower() for at in range(len(secret) - size + 1)}
            for at in range(len(plain) - size + 1):
                if plain[at : at + size].lower() in fragments:
                    owners[at : at + size] = [name] * size
        for hidden in VARIABLE.finditer(plain):  # a log record passes through each model's filter
            owners[hidden.start() : hidden.end()] = [""] * len(hidden[0])
        if not any(owners):
            return text
        runs = groupby(zip(owners, plain, strict=True), key=lambda pair: pair[0])
        return "".join(f"${{{name}}}" if name else "".join(letter for _, letter in run) for name, run in runs)

    def hide_exact(self, text: str) -> str:
        """Put ${NAME} in place of each secret that stands whole, and leave the rest fit for use as data.

        A model is never shown its key, so a word as short as x in its answer is its own.
        """
        for secret in sorted(self._names, key=len, reverse=True):
            if len(secret) >= _FRAGMENT:
                text = text.replace(secret, f"${{{self._names[secret]}}}")
        return text

    def excerpt(self, text: str) -> str:
        """Quote the start of what a server said, without the secrets."""
        return excerpt(self.hide(text[:_SEARCHED]), width=300)

    @contextmanager
    def hiding_errors(self) -> Iterator[None]:
        """Replace an HTTP library's error, whose text and traceback may quote a URL or a header, with a safe one."""
        try:
            yield
        except AlteronError:
            raise
        except Exception as error:  # noqa: BLE001
            raise AlteronError(
                f"The request cannot be made ({type(error).__name__}: {self.hide(str(error))}). "
                "Check the URL, the headers, and HTTPS_PROXY or HTTP_PROXY."
            ) from None

    def filter(self, record: logging.LogRecord) -> bool:
        """Take the secrets out of a log record, and out of its traceback."""
        record.msg = self.hide(logging.Formatter().format(record))
        record.args, record.exc_info, record.exc_text = (), None, None
        return True

    def _keep(self, name: str, *secrets: str) -> None:
        """Hide secrets as ${name} from now on, in their unescaped and Base64 forms too, and in HTTP libraries' logs."""
        for secret in secrets:
            forms = secret, _unescaped(secret), b64encode(secret.encode()).decode().rstrip("=")
            self._names |= {form: name for form in forms if form}
        for logger in _LOGGERS:
            logging.getLogger(logger).addFilter(self)

    def _keep_login(self, url: str, name: str) -> None:
        """Hide a URL's password, and the form in which Basic authentication sends it."""
        if login := _LOGIN.match(url):
            self._keep(name, login[2], b64encode(unquote(login[1]).encode()).decode())


def _unescaped(text: str) -> str:
    """Undo the escapes of URLs, HTML, JSON and Python, one inside another too, and drop the NULs of UTF-16."""
    while True:
        plain = _BACKSLASHED.sub(lambda found: found[2] or chr(int(found[1], 16)), html.unescape(unquote(text)))
        plain = plain.replace("\0", "")
        if plain == text:
            return plain
        text = plain
