"""The third stage: tests, built in. They assert nothing, since the base is the oracle of their results."""
