-- One row per workload, with its days of `arrival_minutes` joined: by metrics if it is in $by_metrics.
select workload, flatten(list(columns(['firsts', 'lasts', 'requests']) order by day))
from arrival_minutes
where in_period(day) and list_contains($workloads, workload) and from_metrics = list_contains($by_metrics, workload)
group by workload
