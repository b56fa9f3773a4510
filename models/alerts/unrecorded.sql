-- One row per payer and origin that was ever unrecorded, with those of its days that are over.
select team, service, origin, coalesce(list_sort(list(day) filter (day <= $last_day)), []) as days
from unrecorded_days
group by all
order by team, service, origin
