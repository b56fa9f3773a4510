-- One row per service and cluster that some workloads worked for, most expensive first.
select service, cluster, sum(cost) as cost
from ledger_daily
where in_period(day) and list_contains($workloads, workload) and picked('teams', team)
    and state not in ('idle', 'overhead')
group by all
order by sum(cost) desc, service, cluster
