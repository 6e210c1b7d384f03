"""Users' labelled examples: read from files, pooled, and each either kept or accounted for."""
