-- One row per re-charge in force on these days.
-- needs: raw.recharges
from current_recharges() where starts <= $last_day and ends >= $first_day
