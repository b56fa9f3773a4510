"""Settings, the warehouse, the ledger, reports and planners."""
