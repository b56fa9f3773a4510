"""Checking and closing a month."""
