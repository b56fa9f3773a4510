-- One row per day, workload and state of a service's cost, on the given days; of one team's part, if one is named.
select day, coalesce(workload, '') as workload, state, if(rule like 'recharge:%', rule, null) as recharge,
    sum(cost) as cost, sum(gpu_hours) as gpu_hours, bool_and(owner is not distinct from team) as is_own
from ledger_daily
where in_period(day) and list_contains($days, day) and service = $service and team = coalesce($team, team)
group by all
order by all
