-- One row: the mean price of a GPU-hour that a pod reserved, and the GPU cost that none did.
-- Idle GPU cost in a cluster that shows no GPU is a fault of the bill, and no schedule can save it.
select sum(gpu_cost) filter (where state <> 'idle') / nullif(sum(gpu_hours) filter (where state <> 'idle'), 0) as hourly_rate,
    sum(gpu_cost) filter (where state = 'idle') as idle_cost
from ledger_daily
where in_period(day) and picked('clusters', cluster) and cluster in (
    select cluster from ledger_daily where state <> 'idle' and (gpu_hours > 0 or gpu_cost > 0)
    union select cluster from nodes_daily
)
