"""Rows as files. Pages and commands call the same functions, so their downloads are identical."""
