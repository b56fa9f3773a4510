"""The seeded generator of the demo: a made-up company's GPU fleet, written in the real input formats."""
