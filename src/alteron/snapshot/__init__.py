"""One model version's answers on a corpus."""
