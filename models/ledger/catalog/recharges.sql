-- One row a re-charge in force.
-- publish: whole, visible to admins
from current_recharges()
