"""What is loaded, and how to load more."""
