-- One row per service and day on which a single team paid for it.
select day, service, min(team) as team
from ledger_daily
where in_period(day) and service in (select service from outcome_loads)
group by all
having count(distinct team) = 1
