"""The pages for a browser, each one self-contained file."""
