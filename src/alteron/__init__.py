"""A release gate that tells you whether an update changed behaviour that should have stayed."""

from alteron.errors import AlteronError

__all__ = ["AlteronError"]
