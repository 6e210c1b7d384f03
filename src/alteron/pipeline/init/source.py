"""The URL from which a CI job installs Alteron."""

import json
import re
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit

from alteron.errors import AlteronError

# Either host would expand a $. A login over HTTP, or a query, may be a secret.
_COMMITTABLE = re.compile(r"(?:(?:git\+)?https?://|git\+ssh://(?:[\w.-]+@)?)[^\s$?@/]+/[^\s$?]+")


def choose_source(given: str | None) -> str | None:
    """Return the URL from --source, or else the one that Alteron was installed from. None if neither can be used."""
    if given is None:
        found = _installed_from()
        return found if _COMMITTABLE.fullmatch(found) else None
    if not _COMMITTABLE.fullmatch(given):
        raise AlteronError(
            "--source: expected git+https://HOST/PATH@COMMIT or a wheel's URL. It will be committed, so it may hold "
            "no login, query, space or $."
        )
    return given


def _installed_from() -> str:
    """Return the git URL and commit, or the archive's URL and hash, as pip takes them, without any HTTP login.

    It is empty if Alteron came from an index or a folder.
    """
    record = {}
    with suppress(PackageNotFoundError):
        record = json.loads(distribution("alteron").read_text("direct_url.json") or "{}")
    url, vcs = urlsplit(record.get("url", "")), record.get("vcs_info", {})
    if url.scheme != "ssh":  # there the user name is no secret, and is needed
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    options = [f"subdirectory={record['subdirectory']}"] if "subdirectory" in record else []
    if vcs.get("vcs") == "git":
        source = f"git+{url.geturl()}@{vcs['commit_id']}"
    elif "archive_info" in record:
        source = url.geturl()
        if digest := record["archive_info"].get("hashes", {}).get("sha256"):
            options.insert(0, f"sha256={digest}")
    else:
        return ""
    return f"{source}#{'&'.join(options)}" if options else source
