"""Readings of the published tables. Each one feeds a page, a command and a download."""
