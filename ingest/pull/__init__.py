"""Pulls new data from the configured sources, and tracks where each one stopped."""
