-- One row per service of a workload: how much of the service's whole cost is on that workload.
select service,
    sum(cost) filter (where workload = $workload and state not in ('idle', 'overhead')) / sum(cost) as share
from ledger_daily
where in_period(day)
group by service
having sum(cost) > 0 and share > 0
