-- One row a day and workload as it was named at compaction: its name now, and how the bill has been repriced.
select day, workload, arg_max(workload_now, (cost_now, workload_now)) as workload_now,
    if(sum(cost_now) = sum(cost), 1, sum(cost_now) / nullif(sum(cost), 0)) as cost_ratio,
    if(sum(gpu_hours_now) = sum(gpu_hours), 1, sum(gpu_hours_now) / nullif(sum(gpu_hours), 0)) as gpu_ratio
from placed
group by all
