"""What changed, and the evidence for it."""
