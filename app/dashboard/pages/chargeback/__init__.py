"""What each team owes, why, and against what budget."""
