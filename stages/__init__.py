"""One short file for each stage of dvc.yaml."""
