"""What every pulled source shares: its interface, HTTP and secrets."""
