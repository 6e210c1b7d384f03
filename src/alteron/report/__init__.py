"""A verdict as files for machines and as a table for people."""
