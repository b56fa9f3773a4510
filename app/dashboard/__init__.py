"""The dashboard: pages, and the server that shows them."""
