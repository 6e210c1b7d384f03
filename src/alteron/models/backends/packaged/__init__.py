"""Models that another library has packed into a folder: MLflow's, and those of sentence-transformers and SetFit.

A `Recipe` goes in, and a `Backend` comes out. Read `mlflow_model.py` or `sentence_model.py` first.
"""
