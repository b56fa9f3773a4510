"""Synthetic sample files, and the seeded generator of the demo."""
