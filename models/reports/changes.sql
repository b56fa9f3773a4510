-- One row per logged change, oldest first. Filters on clusters and teams keep the services billed there.
select time, service, what, "from", "to", note
from changes
where in_period(day) and picked('services', service) and (
    not $is_narrowed
    or service in (select service from ledger_daily where picked('clusters', cluster) and picked('teams', team))
)
order by time, service, what, "from", "to"
