-- One row per cluster and GPU model: what an hour of a card comes to in the priced bill.
select cluster, gpu_model, sum(gpu_hours) as gpu_hours, sum(gpu_cost) / sum(gpu_hours) as cost_per_gpu_hour
from (
    select day, cluster, gpu_model, gpu_hours, gpu_cost from pods where gpu_hours > 0
    qualify day = max(day) over (partition by cluster, gpu_model)
)
group by all
order by all
