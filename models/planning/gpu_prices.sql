-- One row: the mean price of a GPU-hour that a pod reserved, and the GPU cost that none did.
select sum(gpu_cost) filter (where state <> 'idle') / nullif(sum(gpu_hours) filter (where state <> 'idle'), 0) as hourly_rate,
    sum(gpu_cost) filter (where state = 'idle') as idle_cost
from ledger_daily
where in_period(day) and picked('clusters', cluster)
