"""Tells people: alerts, weekly digests and statements, through Apprise and Alertmanager."""
