-- One row per node and window whose time is not what OpenCost billed, at the node's own prices.
-- needs: window_lives, irregular_windows
with lives as materialized (
    select cluster, window_start, window_end, node, hours, position
    from window_lives
    semi join (from window_checks where has_nodes) using (cluster, window_start, window_end)
    where pod is null
),
listed as (
    select n.*, l.hours as lived, w.late_start,
        -- Assets that were stored in format 2 have no times.
        coalesce(n.gpu_hours / nullif(n.gpu_count, 0), micros(coalesce(n.start, w.late_start), coalesce(n."end", n.window_end)) / 3600e6)
            as billed,
        coalesce(n.start <= w.late_start, billed * 3600e6 > micros(w.late_start, n.window_end) - 1e6) and exists (
            from raw.assets as before
            where before.window_end between $start and $end and before.cluster = n.cluster and before.node = n.node
                and before.window_end = n.window_start and coalesce(before."end" >= before.window_end, true)
        ) as lost_step
    from listed_nodes as n
    left join lives as l using (cluster, window_start, window_end, node)
    left join irregular_windows as w using (cluster, window_start, window_end)
),
scaled as (
    select *, coalesce(lived, case when lost_step then billed + micros(window_start, late_start) / 3600e6 end) as hours,
        hours / billed as factor
    from listed
    where billed > 0 and abs(hours - billed) > 1e-5
)
select cluster, node, window_start, window_end, node_type, gpu_model, gpu_count, labels, provider,
    money(coalesce(gpu_count * hours, gpu_hours * factor)) as gpu_hours, money(gpu_cost * factor) as gpu_cost,
    money(total_cost * factor) as total_cost, s.gpu_cost as listed_gpu_cost, s.total_cost as listed_cost
from scaled as s
union all by name
select l.cluster, l.node, l.window_start, l.window_end, s.labels ->> 'node_kubernetes_io_instance_type' as node_type,
    s.gpu_model, s.gpus as gpu_count, s.labels, p.provider, money(s.gpus * l.hours) as gpu_hours,
    money(s.gpus * l.hours * s.gpu_hourly) as gpu_cost,
    money(l.hours * (s.gpus * s.gpu_hourly + coalesce(s.other_hourly, 0))) as total_cost,
    money(0) as listed_gpu_cost, money(0) as listed_cost
from lives as l
anti join listed_nodes as n using (cluster, window_start, window_end, node)
join raw.lives as s on s.rowid = l.position
join (select cluster, window_start, max(provider) as provider from listed_nodes group by all) as p
    on p.cluster = l.cluster and p.window_start = l.window_start
where l.hours > 0 and s.gpu_hourly is not null and s.gpus > 0
