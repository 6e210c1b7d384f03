"""The files that `alteron init` starts a project from."""

from importlib.resources import files


def template(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
