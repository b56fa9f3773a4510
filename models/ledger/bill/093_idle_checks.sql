-- One row per day and cluster: the GPU cost of the bill's idle rows, beside that of its nodes less their pods.
-- publish: by month, visible to admins
-- needs: nodes
with billed as (
    select f.day, f.cluster, f.frame, sum(p.gpu_cost) as gpu_cost
    from pod_windows as p
    join frames as f using (cluster, window_start, window_end)
    where p.role = 'idle' and f.is_billed and f.has_assets and f.billed_share = 1
    group by all
),
derived as (
    select frame, sum(gpu_cost - allocated_gpu_cost) as idle, sum(gpu_cost) as whole, count(gpu_cost) = count(*) as is_known
    from node_windows
    group by frame
)
select day, cluster,
    money(sum(b.gpu_cost)) as billed_idle_gpu_cost,
    money(coalesce(sum(d.idle), 0)) as derived_idle_gpu_cost,
    money(coalesce(sum(d.whole), 0)) as node_gpu_cost
from billed as b
left join derived as d using (frame)
where coalesce(d.is_known, b.frame not in (select frame from cards))
group by all
