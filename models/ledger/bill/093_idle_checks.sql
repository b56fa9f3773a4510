-- One row a day and cluster: the GPU cost of OpenCost's idle rows, beside that of its nodes less their pods.
-- publish: by month, visible to admins
with windows as (
    select day, cluster, window_start,
        any_value(billed_idle_gpu_cost) as billed_idle_gpu_cost,
        sum(gpu_cost - allocated_gpu_cost) as derived_idle_gpu_cost,
        sum(gpu_cost) as node_gpu_cost
    from node_windows
    where billed_idle_gpu_cost is not null
    group by all
    having count(gpu_cost) = count(*)
)
select day, cluster,
    money(sum(billed_idle_gpu_cost)) as billed_idle_gpu_cost,
    money(sum(derived_idle_gpu_cost)) as derived_idle_gpu_cost,
    money(sum(node_gpu_cost)) as node_gpu_cost
from windows
group by all
