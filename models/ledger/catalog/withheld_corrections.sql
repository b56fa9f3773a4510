-- One row per correction that cannot be billed, since `closed_month` was closed in another currency than the home's.
-- publish: whole, visible to admins
from worked_withheld
