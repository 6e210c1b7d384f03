"""The files that `alteron init` starts a project from. A name goes into `template`, and its text comes out."""

from importlib.resources import files


def template(name: str) -> str:
    """Return the text of the template with this file name, such as "pipeline.yaml"."""
    return files(__name__).joinpath(name).read_text("utf-8")
