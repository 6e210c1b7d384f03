"""The reports of `alteron pr`, all made from its summary."""
