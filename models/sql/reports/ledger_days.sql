-- One row a combination of the $by columns, from the daily rollup.
select columns($by), sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
from ledger_daily
where in_view(day, cluster, team, service) and list_contains($only, state)
group by all
order by all
