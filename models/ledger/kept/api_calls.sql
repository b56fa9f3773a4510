-- One row an hour and kind of hosted call, as `compact` kept it.
select k.* exclude (statement_id)
from raw.kept_api_calls as k
semi join kept_days as d on d.day = k.day and d.statement_id is not distinct from k.statement_id
where k.day between $first_day and $last_day
