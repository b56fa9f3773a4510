-- One row per month, day and line: cost that a statement gains or loses because its neighbour was closed in another
-- time zone, and so began or ended at another time than the ledger's midnight.
-- publish: whole, visible by team
from worked_boundary_lines
