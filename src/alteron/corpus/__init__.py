"""The fixed corpus of source and follow-up pairs. The names here are what a relation's file needs."""

from alteron.relations.interface import Edit, Example, Followup, Outcome, Skip

__all__ = ["Edit", "Example", "Followup", "Outcome", "Skip"]
