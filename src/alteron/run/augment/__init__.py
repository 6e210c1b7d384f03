"""`alteron augment`: labelled examples to retrain on."""
