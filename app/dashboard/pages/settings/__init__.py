"""What an admin can set."""
