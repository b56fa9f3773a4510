"""The outside world: one module a source or format, each ending in typed rows."""
