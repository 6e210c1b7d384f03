"""Running tests on both commits, each in its own environment and sandbox."""
