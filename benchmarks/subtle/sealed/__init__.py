"""The sealed cases. Whoever works on what the benchmark measures should not read this folder."""
