"""Pulling: what a source is, where each one stopped, and the run that brings them up to date."""
