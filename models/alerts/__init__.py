"""Detects alerts in the published tables, stores them by finished day, and reads them for a viewer."""
