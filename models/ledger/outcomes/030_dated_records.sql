-- One row a stored record of these days, with its day.
-- view
select r.*, s.day, s.billed_in
from (from outcome_records where moment >= $start and moment < $end) as r
asof join billed_stretches as s on r.moment >= s.start
