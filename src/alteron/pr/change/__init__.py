"""The first stage: what the change touches, and what it says that it is for."""
