"""What a project says that its tests need from outside the sandbox: `[tool.alteron.pr]` in pyproject.toml."""

import os
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from alteron.pr.change.tree import Tree
from alteron.pr.failure import SetupError


class TestNeeds(BaseModel):
    """The environment variables that are passed on to tests, and the ports of this machine that they may reach."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    variables: tuple[str, ...] = ()
    services: tuple[Annotated[int, Field(ge=1024, le=65535)], ...] = ()

    @property
    def values(self) -> dict[str, str]:
        """Those of the variables that are set, with their values."""
        return {name: os.environ[name] for name in self.variables if name in os.environ}


def read_needs(base: Tree) -> TestNeeds:
    """Return what the base's tests need. The head is not asked, or a pull request could name any secret."""
    try:
        return TestNeeds.model_validate(base.pyproject.get("tool", {}).get("alteron", {}).get("pr", {}))
    except ValidationError as error:
        problem = error.errors()[0]
        raise SetupError(
            f"[tool.alteron.pr] in the base's pyproject.toml: {'.'.join(map(str, problem['loc']))}: {problem['msg']}. "
            'It may have a list of `variables`, such as ["DATABASE_URL"], and one of `services`, such as [5432].'
        ) from error
