"""Whole jobs. The command line and the pipeline's stages are thin doors to these."""
