-- One row per stored record of these days, or of a task that has a record on them.
-- view
-- needs: raw.outcomes
from outcomes_between($start, $end) where moment < $end
union all
from distant_outcomes
