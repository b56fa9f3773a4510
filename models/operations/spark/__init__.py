"""Sweeps request logs on Apache Spark, with the same SQL as the ledger. Needs the `spark` extra."""
