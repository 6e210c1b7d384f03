"""The errors of a set-up that failed."""

from alteron.errors import AlteronError


class SetupError(AlteronError):
    """A commit could not be made to run. This is never a finding: nothing has been learned about the change."""


class InstallError(SetupError):
    """uv could not build the project, or find or install a package."""
