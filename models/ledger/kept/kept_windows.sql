-- One row a pod's window, as `compact` kept it.
select k.*
from raw.kept_windows as k
semi join kept_days as d on d.day = k.day and d.statement_id is not distinct from k.statement_id
where k.day between $first_day and $last_day
