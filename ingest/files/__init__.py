"""One reader for every table, however it was saved."""
