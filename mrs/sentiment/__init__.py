"""Relations for sentiment classifiers."""
