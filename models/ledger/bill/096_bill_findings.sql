-- One row per day, cluster and finding about the bill, with the workload or the GPU model and the cost concerned.
-- publish: by month, visible to admins
with pricing as (
    select day, cluster, 'scaled_idle' as finding, null as gpu_model, rated_cost as cost
    from priced_idle
    where is_scaled and listed_cost <> 0
    union all
    select p.day, p.cluster, if(p.is_tied, 'tied_rates', 'no_rate'), c.product, p.rated_cost
    from priced_pods as p
    join cards as c using (frame, machine)
    semi join current_rates() as r on r.gpu_hourly is not null and p.day between r.starts and r.ends
    where p.is_tied or not p.is_rated and p.gpu_hours > 0
    union all
    -- OpenCost bills nothing for these parts, so a pod that shows no activity looks like one without a GPU.
    select n.day, n.cluster, 'unseen_card_parts', h.product, (n.gpu_cost - n.allocated_gpu_cost) / n.unit_worth
    from node_windows as n
    join cards as c on c.frame = n.frame and c.machine = n.node
    join hardware as h using (hardware)
    semi join (from listed_windows anti join gpu_pods using (line) where role = 'pod') as p
        on p.day = n.day and p.cluster = n.cluster and p.node = n.node
    anti join (from gpu_pods where is_measured) as m on m.day = n.day and m.cluster = n.cluster
    where (h.is_mixed or h.nvidia_replicas > 1 and n.allocated_gpu_hours = 0) and n.gpu_cost > n.allocated_gpu_cost
)
select day, cluster, finding, gpu_model, money(sum(cost * coalesce(exchange, 1))) as cost
from pricing
left join cluster_exchange using (day, cluster)
group by all
union all by name
select day, cluster, workload, if(role = 'idle', 'negative_idle', 'negative_cost') as finding,
    money(sum(least(cost, gpu_cost, 0))) as cost
from pod_windows
where has_negative_cost
group by all
union all by name
select day, cluster, workload, 'null_cost' as finding, count(*) as windows from pod_windows where has_null_cost group by all
union all by name
select distinct day, cluster, workload, 'gpu_without_cost' as finding from priced_pods where is_unpriced
union all by name
select day, cluster, 'no_idle' as finding from pod_windows group by day, cluster having not bool_or(role = 'idle')
union all by name
-- OpenCost's CSV export does not say when pods lived.
select day, cluster, workload, 'assumed_lives' as finding, money(sum(cost)) as cost
from pod_windows
semi join (from bill_rows where start is null and gpu_hours > 0) using (load_id, namespace, pod)
where gpu_hours > 0
group by all
