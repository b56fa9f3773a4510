"""What to change, and the planners behind the advice."""
