"""What a verified outcome cost."""
