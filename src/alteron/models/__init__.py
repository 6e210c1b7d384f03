"""Classifiers of any kind behind one interface: inputs in, checked predictions out."""
