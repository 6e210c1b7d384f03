"""Why pairs broke: shrinking them, and finding what they share."""
