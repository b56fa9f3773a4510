-- One row per claim that a policy or a re-charge may move.
-- view
from published_open_claims where day between $first_day and $last_day
union all by name
select * exclude (family), false as is_standby
from published_settled_lines
where day between $first_day and $last_day and day in (from recharged_days)
