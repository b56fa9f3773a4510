-- One row per node with GPUs, the most expensive idle first. Idle is null where it cannot be told.
select cluster, node,
    arg_max(node_type, day) as node_type,
    arg_max(gpu_model, day) as gpu_model,
    max(gpu_count) as gpu_count,
    sum(gpu_hours) as gpu_hours,
    sum(gpu_cost) as gpu_cost,
    sum(gpu_cost) / nullif(sum(gpu_hours), 0) as cost_per_gpu_hour,
    sum(allocated_gpu_hours) as allocated_gpu_hours,
    sum(idle_gpu_hours) as idle_gpu_hours,
    sum(idle_gpu_cost) as idle_gpu_cost,
    sum(idle_gpu_hours) / nullif(sum(measured_gpu_hours), 0) as idle_share
from nodes_daily
where in_period(day) and picked('clusters', cluster)
group by all
order by idle_gpu_cost desc nulls last, cluster, node
