-- One row per pod's life and window that is not what OpenCost billed: what it reserved, for that life, at its node's prices.
-- What the bill has beyond the reserved CPU and memory, such as volumes and network, does not depend on the time and stays.
-- Where several lives share a name, `name_from` and `name_until` say when the name meant this one.
-- needs: window_lives
with rows as not materialized (from listed_rows union all by name from lost_steps),
spans as (
    select cluster, window_start, namespace, pod, min(start) as start, max("end") as "end", sum(gpu_hours) as gpu_hours,
        min(node) as node, max(node) as last_node
    from rows
    semi join window_lives using (cluster, window_start, namespace, pod)
    group by all
),
changed as materialized (
    select l.cluster, l.window_start, l.namespace, l.pod
    from window_lives as l
    join window_checks as w using (cluster, window_start, window_end)
    left join spans as b using (cluster, window_start, namespace, pod)
    where l.pod is not null
        -- Without idle or nodes, the bill may have been saved for some namespaces alone.
        and (w.has_idle or w.has_nodes or (l.cluster, l.window_start, l.namespace) in (select (cluster, window_start, namespace) from spans))
    group by all
    having bool_or(b.pod is not null or l.hours > 0) and not coalesce(count(*) filter (where l.hours > 0) = 1 and bool_or(
        (l.start, l."end", l.node, l.node) = (b.start, b."end", b.node, b.last_node)
        and (l.gpus = 0 or abs(l.gpus * l.hours - b.gpu_hours) < 1e-4)
    ), false)
),
billed as (
    select cluster, window_start, namespace, pod, max(load_id) as load_id, max(controller) as controller, max(labels) as labels,
        arg_max(node, total_cost) as node, max(gpu_model) as gpu_model,
        sum(total_cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours,
        micros(min(coalesce(start, window_start)), max(coalesce("end", window_end))) / 3600e6 as hours,
        coalesce(sum(gpu_usage * gpu_hours) / nullif(sum(gpu_hours) filter (where gpu_usage is not null), 0), max(gpu_usage))
            as gpu_usage,
        bool_or(is_gpu_shared) as is_gpu_shared, bool_or(has_null_cost) as has_null_cost
    from rows
    semi join changed using (cluster, window_start, namespace, pod)
    group by cluster, window_start, namespace, pod
),
-- One name has one life at a time, though an end that is known only to a scrape can pass the next start.
lives as (
    select * replace (least("end", lead(start) over in_order) as "end"),
        case when row_number() over in_order > 1 then start end as name_from, lead(start) over in_order as name_until
    from (
        from window_lives
        semi join changed using (cluster, window_start, namespace, pod)
        qualify hours > 0 or row_number() over (partition by cluster, window_start, namespace, pod order by hours desc, uid) = 1
    )
    window in_order as (partition by cluster, window_start, namespace, pod order by start, "end", uid)
),
node_prices as (
    select l.cluster, l.window_start, l.node, sum(n.gpu_cost) / nullif(sum(n.gpu_hours), 0) as price
    from (select distinct cluster, window_start, window_end, node from lives) as l
    join listed_nodes as n on n.cluster = l.cluster and n.node = l.node
        and n.window_start < l.window_end and n.window_end > l.window_start
    group by all
),
priced as (
    select l.*, b, s, w.load_id as window_load_id, micros(l.start, l."end") / 3600e6 as lived,
        coalesce(nullif(b.gpu_hours, 0) / nullif(l.gpus, 0), nullif(greatest(b.hours, 0), 0)) as billed_hours,
        coalesce(nullif(l.gpus, 0), b.gpu_hours / billed_hours, 0) * lived as held,
        b.gpu_cost / nullif(b.gpu_hours, 0) as billed_price,
        coalesce(n.price, case when coalesce(b.node = l.node, true) then billed_price end, s.gpu_hourly, billed_price, 0) as price,
        coalesce(least(s.other_hourly, (b.cost - b.gpu_cost) / billed_hours), 0) as other_hourly
    from lives as l
    join window_checks as w using (cluster, window_start, window_end)
    left join node_prices as n using (cluster, window_start, node)
    left join billed as b using (cluster, window_start, namespace, pod)
    join (select rowid, controller, labels, gpu_model, gpu_hourly, other_hourly from raw.lives) as s on s.rowid = l.position
),
split as (
    select *, coalesce(b.cost - b.gpu_cost - coalesce(billed_hours, 0) * max(other_hourly) over same, 0) as beyond,
        -- Less than this is OpenCost's rounding.
        if(abs(beyond) < 1e-4, 0, beyond) * coalesce(lived / nullif(sum(lived) over same, 0), 1) as kept
    from priced
    window same as (partition by cluster, window_start, namespace, pod)
)
select coalesce(b.load_id, window_load_id) as load_id, window_start, window_end, cluster, node, namespace, pod,
    if(b.pod is null, s.controller, b.controller) as controller, coalesce(b.labels, s.labels) as labels,
    start, "end", name_from, name_until,
    money(money(held * price) + money(lived * other_hourly + kept)) as total_cost, money(held * price) as gpu_cost,
    money(held) as gpu_hours, b.gpu_usage, coalesce(case when b.node = node then b.gpu_model end, s.gpu_model) as gpu_model,
    b.has_null_cost, b.is_gpu_shared,
    if(name_from is null, coalesce(b.cost, 0), 0) as listed_cost, if(name_from is null, coalesce(b.gpu_cost, 0), 0) as listed_gpu_cost
from split
