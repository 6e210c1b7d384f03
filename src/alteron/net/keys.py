"""Keys come from the environment, and are taken out of whatever a server or a library says back."""

import logging
import os
import re
from urllib.parse import quote

from alteron.errors import AlteronError, excerpt

VARIABLE = re.compile(r"\$\{(\w+)\}")

# These log a request's URL or a response's headers. A filter sees only its own logger's records, not its children's.
_LOGGERS = (
    *(f"urllib3.{part}" for part in ("connection", "connectionpool", "poolmanager", "util.retry")),
    *("httpx", "httpx2", "httpcore.http11", "httpcore2.http11", "openai._base_client"),
)
_SHORTEST_KEY = 4  # hiding a value such as "1" would garble labels and messages
_KEY_PART = re.compile(r"[\w-]{8,}")


class Keys(logging.Filter):
    """The values that one model took from the environment."""

    def __init__(self) -> None:
        super().__init__()
        self._hidden: dict[str, str] = {}

    def read(self, name: str) -> str:
        value = os.environ.get(name, "").strip()
        if not value:
            raise AlteronError(f"The environment variable {name} is not set, or is empty. Set it, and run again.")
        if not (value.isascii() and value.isprintable()):
            raise AlteronError(f"The environment variable {name} holds a line break or is not ASCII. Set it again.")
        # Parts too: a variable may hold a whole URL or "Bearer ...", and a server may escape the rest as it likes.
        forms = value, quote(value, safe=""), *_KEY_PART.findall(value)
        self._hidden |= {form: f"${{{name}}}" for form in forms if len(form) >= _SHORTEST_KEY}
        for logger in _LOGGERS:
            logging.getLogger(logger).addFilter(self)
        return value

    def expand(self, text: str) -> str:
        return VARIABLE.sub(lambda found: self.read(found[1]), text)

    def expand_url(self, url: str) -> str:
        address, mark, query = url.partition("?")
        address = self.expand(address)
        if not re.match(r"https?://[^/]", address, re.IGNORECASE):
            raise AlteronError(f"{url} is not a URL. It must start with http:// or https:// and a host.")
        return address + mark + VARIABLE.sub(lambda found: quote(self.read(found[1]), safe=""), query)

    def hide(self, text: str) -> str:
        if not self._hidden:
            return text
        longest_first = sorted(self._hidden, key=len, reverse=True)
        return re.sub("|".join(map(re.escape, longest_first)), lambda found: self._hidden[found[0]], text)

    def excerpt(self, text: str) -> str:
        """Hidden before it is cut, since half a key would no longer be recognised."""
        return excerpt(self.hide(text), width=300)

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.hide(record.getMessage()), ()
        return True
