-- One row a node and window, cut at midnight, beside what its pods were billed.
-- Only where the bill covers the whole window node by node: elsewhere the difference would not be idle.
with pieces as (
    select n.* replace (
            greatest(n.window_start, d.day_start) as window_start, least(n.window_end, d.day_end) as window_end
        ),
        d.day,
        micros(greatest(n.window_start, d.day_start), least(n.window_end, d.day_end))
            / micros(n.window_start, n.window_end) as share
    from nodes as n
    anti join nodes as later on later.cluster = n.cluster and later.node = n.node and later.load_id > n.load_id
        and later.window_start < n.window_end and later.window_end > n.window_start
    join days as d on n.window_start < d.day_end and n.window_end > d.day_start
    where d.day between $first_day and $last_day
),
reserved as materialized (
    select day, cluster, case when role <> 'idle' then node end as node, role = 'idle' as is_idle,
        window_start, window_end, sum(gpu_hours) as gpu_hours, sum(gpu_cost) as gpu_cost, max(gpu_model) as gpu_model
    from pod_windows
    where exists (from nodes)
    group by all
),
windows as (
    select day, cluster, window_start, window_end, sum(gpu_cost) filter (where is_idle) as idle_gpu_cost
    from reserved
    group by all
    having not bool_or(not is_idle and node is null and gpu_hours > 0)
),
covered as (
    select p.cluster, p.window_start, p.window_end, sum(w.idle_gpu_cost) as billed_idle_gpu_cost
    from (select distinct day, cluster, window_start, window_end from pieces) as p
    join windows as w on w.day = p.day and w.cluster = p.cluster
        and w.window_start >= p.window_start and w.window_end <= p.window_end
    group by all
    having sum(micros(w.window_start, w.window_end)) = micros(p.window_start, p.window_end)
)
select p.day, p.cluster, p.node, p.window_start, p.node_type, p.gpu_count, c.billed_idle_gpu_cost,
    coalesce(p.gpu_model, max(r.gpu_model)) as gpu_model,
    money(p.gpu_hours * p.share) as gpu_hours,
    money(p.gpu_cost * p.share) as gpu_cost,
    coalesce(sum(r.gpu_hours), 0) as allocated_gpu_hours,
    coalesce(sum(r.gpu_cost), 0) as allocated_gpu_cost,
    -- OpenCost samples every few minutes, so a pod and its successor can overlap a little.
    allocated_gpu_hours > 1.1 * p.gpu_hours * p.share as is_overallocated,
    exists (
        from unbilled_activity as u
        where u.cluster = p.cluster and u.node = p.node
            and u.window_start >= p.window_start and u.window_start < p.window_end
    ) as has_unbilled_activity
from pieces as p
join covered as c using (cluster, window_start, window_end)
left join reserved as r on r.day = p.day and r.cluster = p.cluster and r.node = p.node
    and r.window_start >= p.window_start and r.window_end <= p.window_end
group by p.day, p.cluster, p.node, p.window_start, p.window_end, p.node_type, p.gpu_count, p.gpu_model,
    p.gpu_hours, p.gpu_cost, p.share, c.billed_idle_gpu_cost
