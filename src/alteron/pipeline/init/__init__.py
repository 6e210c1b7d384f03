"""`alteron init`: from a folder, data and two models to a pipeline."""
