"""Everything about one team, or one service."""
