-- One row per window in which any time changed, with its idle row restated: its nodes less their pods.
-- `change` is the difference in the window's whole cost.
-- needs: timed_pods, timed_nodes, lost_steps
with parts as (
    select cluster, window_start, window_end, 'step' as part, total_cost as cost, gpu_cost from lost_steps
    union all
    select cluster, window_start, window_end, 'pod', total_cost - listed_cost, gpu_cost - listed_gpu_cost from timed_pods
    union all
    select cluster, window_start, window_end, 'node', coalesce(total_cost - listed_cost, gpu_cost - listed_gpu_cost),
        gpu_cost - listed_gpu_cost
    from timed_nodes
),
changes as materialized (
    select cluster, window_start, window_end, bool_or(part = 'step') as has_lost_step,
        coalesce(sum(cost) filter (where part <> 'node'), 0) as pods_change,
        coalesce(sum(cost * sign), 0) as idle_change, coalesce(sum(gpu_cost * sign), 0) as idle_gpu_change
    from (
        select *, case when part = 'node' then 1 when part = 'pod' or has_nodes then -1 else 0 end as sign
        from parts
        join window_checks using (cluster, window_start, window_end)
    )
    group by all
),
listed as (
    select cluster, window_start, window_end, sum(total_cost) as cost, sum(gpu_cost) as gpu_cost,
        bool_or(has_null_cost) as has_null_cost
    from listed_rows
    semi join changes using (cluster, window_start, window_end)
    where namespace = '__idle__'
    group by all
),
reserved as (
    select cluster, window_start, node, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
    from (
        from (from listed_rows union all by name from lost_steps) anti join timed_pods using (cluster, window_start, namespace, pod)
        union all by name from timed_pods
    )
    semi join changes using (cluster, window_start, window_end)
    where namespace is distinct from '__idle__' and (gpu_hours <> 0 or gpu_cost <> 0)
    group by all
),
-- OpenCost clamps a node's idle at zero, so its own figure is no base to add to. Shared cards are left to a later step.
derived as (
    select cluster, window_start, window_end, sum(n.gpu_cost - coalesce(r.gpu_cost, 0)) as gpu_cost
    from (from listed_nodes anti join timed_nodes using (cluster, window_start, node) union all by name from timed_nodes) as n
    semi join changes using (cluster, window_start, window_end)
    anti join (from reserved where node is null) using (cluster, window_start)
    left join reserved as r using (cluster, window_start, node)
    group by all
    having not bool_or(coalesce(r.gpu_hours > 1.1 * n.gpu_hours, false)) and count(n.gpu_cost) = count(*)
),
restated as (
    select cluster, window_start, window_end, w.load_id, w.has_idle, l.has_null_cost, c.pods_change, l.cost as listed_cost,
        if(c.has_lost_step and not w.has_nodes, micros(window_start, window_end) / micros(w.late_start, window_end), 1) as factor,
        money(coalesce(d.gpu_cost, l.gpu_cost * factor + c.idle_gpu_change)) as new_gpu_cost,
        money(money((l.cost - l.gpu_cost) * factor + c.idle_change - c.idle_gpu_change) + new_gpu_cost) as total_cost
    from changes as c
    join window_checks as w using (cluster, window_start, window_end)
    left join listed as l using (cluster, window_start, window_end)
    left join derived as d using (cluster, window_start, window_end)
)
select load_id, cluster, window_start, window_end, has_idle, '__idle__' as namespace, window_start as start, window_end as "end",
    total_cost, new_gpu_cost as gpu_cost, money(0) as gpu_hours, has_null_cost,
    money(pods_change + coalesce(total_cost - listed_cost, 0)) as change
from restated
