"""Relations for natural language inference."""
