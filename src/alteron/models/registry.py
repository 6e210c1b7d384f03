"""Downloading the model that an MLflow URI points at, into Alteron's cache folder."""

import logging
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import url2pathname

from alteron.console import say
from alteron.errors import AlteronError, require_extra
from alteron.models.backends.packaged.mlflow_model import TELEMETRY_OFF
from alteron.models.spec import MLMODEL
from alteron.net.keys import Keys
from alteron.storage.cache_folder import cache_folder
from alteron.storage.hashing import hash_file, hash_value

_TRACKING, _REGISTRY = "MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI"
_SECRETS = ("MLFLOW_TRACKING_PASSWORD", "MLFLOW_TRACKING_TOKEN", "DATABRICKS_TOKEN")
_DEFAULTS = {
    TELEMETRY_OFF: "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",  # it is drawn into CI logs too
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",  # MLflow's own number waits for minutes on a mistyped address
}
_DATABASES = ("sqlite", "postgresql", "mysql", "mssql")
_LOGIN_OR_QUERY = re.compile(r"(?<=://)[^/\s]*@|\?\w\S*")  # a query may be the signature of a download
_LONGEST_CAUSE = 300


def is_mlflow_uri(text: str) -> bool:
    """Tell whether a MODEL argument names a model in an MLflow registry or run."""
    return text.startswith(("models:/", "runs:/"))


def download(uri: str) -> tuple[str, Path]:
    """Download a models:/ or runs:/ URI, and return the name of what it resolved to, such as spam-3, and its folder.

    Aliases move, and a version's files can be overwritten, so nothing is taken from an earlier download.
    """
    require_extra("mlflow", f"The model {uri}", "mlflow")
    say(f"Fetching {_LOGIN_OR_QUERY.sub('', uri)} from MLflow.")
    home = cache_folder().absolute() / "mlflow"
    home.mkdir(parents=True, exist_ok=True)
    with _default_variables(_DEFAULTS), TemporaryDirectory(dir=home) as scratch:
        with _connected(uri):
            import mlflow

            name, fixed_uri = _resolve(uri)
            folder = Path(mlflow.artifacts.download_artifacts(fixed_uri, dst_path=str(Path(scratch, "model"))))
        if not (folder / MLMODEL).is_file():
            raise AlteronError(f"{uri}: holds no {MLMODEL} file. Give the URI that log_model returned.")
        return name, _keep(folder, home)


def _resolve(uri: str) -> tuple[str, str]:
    """Return a name for what a URI points at now, and a URI that keeps pointing there if an alias moves."""
    from mlflow import MlflowClient
    from mlflow.store.artifact.utils.models import get_model_name_and_version

    parts = urlsplit(uri)
    if parts.scheme == "runs":
        run, _, path = parts.path.strip("/").partition("/")
        return f"{Path(path).name or 'run'}-{run[:8]}", uri
    if parts.netloc:
        raise AlteronError(f"An MLflow URI has one slash, as in models:/NAME/3. Name its registry in {_REGISTRY}.")
    found = [str(part) for part in get_model_name_and_version(MlflowClient(), uri.rstrip("/"))]  # or a model's id
    return "-".join(found), f"models:/{'/'.join(found)}"


@contextmanager
def _connected(uri: str) -> Iterator[None]:
    """Check the store that MLflow will ask about a URI, and turn its errors into ones that hold no credentials."""
    import mlflow

    # MLflow opens the tracking store in any case, and by default would create one in the working directory.
    tracking, registry = mlflow.get_tracking_uri(), mlflow.get_registry_uri()
    if _is_missing(tracking) and not mlflow.is_tracking_uri_set() and uri.startswith("models:"):
        tracking = registry
    stores = [tracking, registry] if uri.startswith("models:") else [tracking]
    for store in stores:
        _require_store(uri, store)

    keys, log = _keys_of(stores), logging.getLogger("mlflow")
    level = log.level
    log.setLevel(logging.CRITICAL)  # its warnings quote addresses with their passwords
    try:
        with _default_variables({_TRACKING: tracking}):
            yield
    except AlteronError:
        raise
    except Exception as error:  # noqa: BLE001
        cause = keys.hide(_LOGIN_OR_QUERY.sub("", str(error).strip().partition("\n")[0]))[:_LONGEST_CAUSE]
        raise AlteronError(
            f"{uri}: MLflow could not get it from {_LOGIN_OR_QUERY.sub('', stores[-1])} ({cause}). Check the name and "
            f"its alias, version or run, then {_TRACKING}, {_REGISTRY} and your credentials."
        ) from None
    finally:
        log.setLevel(level)


def _is_missing(store: str) -> bool:
    """Tell whether a store is an SQLite file or a folder that does not exist. MLflow would create it, empty."""
    parts = urlsplit(store)
    if parts.scheme.startswith("sqlite"):
        return not Path(url2pathname(parts.path.removeprefix("/"))).is_file()
    return parts.scheme in ("", "file") and not Path(url2pathname(parts.path)).is_dir()


def _require_store(uri: str, store: str) -> None:
    """Fail if a local store does not exist, or a database needs libraries that are not installed."""
    if _is_missing(store):
        raise AlteronError(
            f"{uri}: there is no MLflow store at {_LOGIN_OR_QUERY.sub('', store)}. "
            f"Set {_TRACKING} to yours, and {_REGISTRY} if the registry lies elsewhere."
        )
    if store.startswith(_DATABASES) and not (find_spec("sqlalchemy") and find_spec("alembic")):
        raise AlteronError(f"{uri}: MLflow reads this store from a database. Run: pip install sqlalchemy alembic")


def _keys_of(stores: list[str]) -> Keys:
    """Return the secrets that MLflow may send: those in its variables, and in the stores' addresses."""
    keys = Keys()
    for name in _SECRETS:
        with suppress(AlteronError):  # it is not set
            keys.read(name)
    for store in stores:
        with suppress(AlteronError):  # it is no HTTP address, and its password is hidden all the same
            keys.expand_url(store)
    return keys


@contextmanager
def _default_variables(defaults: Mapping[str, str]) -> Iterator[None]:
    """Set those of these environment variables that are unset or empty, for the length of the block."""
    added = {name: value for name, value in defaults.items() if not os.environ.get(name)}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


def _keep(downloaded: Path, home: Path) -> Path:
    """Move a download to the folder in `home` that is named after its content, and return that.

    An equal folder that is already there stays, since another run may be using it.
    """
    from filelock import FileLock

    content = _hash_all_files(downloaded)
    folder = home / content[:16]
    with FileLock(folder.with_suffix(".lock")):
        if _hash_all_files(folder) != content:
            shutil.rmtree(folder, ignore_errors=True)
            downloaded.rename(folder)
    return folder


def _hash_all_files(folder: Path) -> str:
    """Hash a folder's files and their names. Unlike in `hash_path`, hidden ones count, since a model may read them."""
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return hash_value({path.relative_to(folder).as_posix(): hash_file(path) for path in files})
