"""The built-in metamorphic relations: registry.yaml lists them, and each family has a folder."""
