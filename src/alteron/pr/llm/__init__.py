"""An LLM as a second reader of the change and a second writer of tests. Nothing here runs unless one is given."""
