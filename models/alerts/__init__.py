"""What a person would want to hear, worked out from the published tables that they may see."""
