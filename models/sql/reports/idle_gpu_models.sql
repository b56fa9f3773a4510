-- One row a GPU model, the dearest idle first. The node's type stands in where the model is not known.
select coalesce(gpu_model, node_type, 'unknown') as gpu_model,
    count(distinct (cluster, node)) as nodes,
    sum(gpu_hours) as gpu_hours,
    sum(gpu_cost) as gpu_cost,
    sum(gpu_cost) / nullif(sum(gpu_hours), 0) as cost_per_gpu_hour,
    sum(idle_gpu_hours) as idle_gpu_hours,
    sum(idle_gpu_cost) as idle_gpu_cost,
    sum(idle_gpu_hours) / nullif(sum(measured_gpu_hours), 0) as idle_share
from nodes_daily
where in_period(day) and picked('clusters', cluster)
group by 1
order by idle_gpu_cost desc nulls last, 1
