"""Reaching a server through the proxy that the environment names for it."""

from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import LocationValueError

from alteron.errors import AlteronError


def pool_for(url: str, **options: Any) -> urllib3.PoolManager:
    """Return a connection pool for a URL: through the proxy that the environment names for it, or else direct.

    NO_PROXY is honoured, and `options` go to urllib3. Fail if the proxy's address is not an HTTP or HTTPS URL.
    """
    target = urlsplit(url)
    address = getproxies().get(target.scheme)
    if not address or proxy_bypass(target.netloc):
        return urllib3.PoolManager(**options)
    try:
        proxy = urllib3.util.parse_url(address if "://" in address else f"http://{address}")
    except LocationValueError:  # its message quotes the address, which may hold a password
        proxy = None
    if not (proxy and proxy.host and proxy.scheme in ("http", "https")):
        raise AlteronError(
            f"{target.scheme.upper()}_PROXY is not an HTTP proxy's URL. Write it as http://HOST:PORT, "
            "or name the server in NO_PROXY."
        )
    login = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth, "latin-1") if proxy.auth else None)
    return urllib3.ProxyManager(proxy._replace(auth=None).url, proxy_headers=login, **options)
