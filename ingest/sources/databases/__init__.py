"""The team's own databases, read through SQLAlchemy and never written."""
