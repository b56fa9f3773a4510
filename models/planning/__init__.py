"""What to do about the ledger: planners that estimate, from what was measured."""
