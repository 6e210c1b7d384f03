"""Relations that change or add words and keep what decides the label."""
