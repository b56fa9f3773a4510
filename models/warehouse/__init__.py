"""The one DuckDB file that holds every load, and the way that it is written."""
