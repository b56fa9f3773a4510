-- One row per frame and node with GPUs, as OpenCost lists it. Where it is not in the assets, its pods describe it.
-- A row of the bill that names no node is a machine by itself.
with listed as (
    select f.frame, n.day, n.cluster, n.node as machine, max(n.node_type) as node_type,
        max(n.gpu_model) as gpu_model, max(n.gpu_count) as gpu_count, arg_max(n.labels, n.window_start) as labels,
        sum(n.gpu_hours * f.billed_share) as gpu_hours, sum(n.gpu_cost * f.billed_share) as gpu_cost,
        max(n.provider) as provider, max(n.node_hourly) as node_hourly,
        bool_and(f.has_assets) as is_listed, bool_and(f.billed_share = 1) as is_billed_whole
    from nodes as n
    join frames as f on not f.is_billed and f.cluster = n.cluster and f.window_start = n.window_start
        and f.window_end = n.window_end
    group by all
),
described as (
    select frame, day, cluster, machine, max(node) as node, max(gpu_model) as gpu_model,
        arg_max(label_set, (gpu_hours, label_set)) as label_set, max(node_labels) as node_labels,
        max(node_shares) as node_shares, sum(gpu_cost) / nullif(sum(gpu_hours), 0) as pods_price,
        -- A slice that OpenCost bills as a GPU shows the single strategy.
        max(coalesce(configured_slices, round(mig_slices * hours_lived / gpu_hours))) filter (where gpu_hours > 0)
            as billed_slices
    from gpu_pods
    group by all
)
select frame, day, cluster, machine, if(l.machine is null, d.node, machine) as node, l.node_type, l.gpu_count,
    coalesce(l.is_listed, false) as is_listed, l.is_billed_whole,
    case when l.is_listed then l.gpu_hours end as gpu_hours, case when l.is_listed then l.gpu_cost end as gpu_cost,
    l.provider, l.node_hourly, coalesce(l.gpu_cost / nullif(l.gpu_hours, 0), d.pods_price) as listed_price,
    d.node_shares, nullif(d.billed_slices, 0) as billed_slices,
    coalesce(l.gpu_model, d.gpu_model) as gpu_model, coalesce(l.labels, p.labels) as labels, d.node_labels,
    hash(day, cluster, coalesce(l.gpu_model, d.gpu_model), coalesce(l.labels, p.labels), d.node_labels) as hardware
from listed as l
full join described as d using (frame, day, cluster, machine)
left join (select label_set, labels from operated_pods) as p using (label_set)
where d.machine is not null or l.gpu_hours > 0 or l.gpu_cost <> 0
