"""Month end: each team's statement, closing it, and what to do when data comes late."""
