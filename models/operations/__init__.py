"""What a command does from start to end: load, undo, close, compact, back up."""
