"""pytest as a user runs it, under the limits."""

import sys

import pytest

from .project import start

if __name__ == "__main__":
    start(sys.argv.pop(1))
    sys.dont_write_bytecode = True  # the next file may have this one's name, size and second
    sys.exit(pytest.main(sys.argv[1:]))
