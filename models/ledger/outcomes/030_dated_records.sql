-- One row a stored record of these days, with its day.
-- view
-- needs: raw.outcomes
select r.*, s.day
from (from outcome_records where moment >= $start and moment < $end) as r
asof join billed_stretches as s on r.moment >= s.start
