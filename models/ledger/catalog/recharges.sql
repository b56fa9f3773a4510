-- One row per re-charge in force.
-- publish: whole, visible to admins
-- needs: raw.recharges
from current_recharges()
