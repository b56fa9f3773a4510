-- One row per pod and window, cut at midnight: the bill at OpenCost's prices.
with pieces as (
    select p.*, d.day,
        greatest(p.window_start, d.day_start) as piece_start,
        least(p.window_end, d.day_end) as piece_end,
        -- Money follows the life across midnight, or the window where there is no life.
        coalesce(p.life_start, p.window_start) as spread_start,
        coalesce(p.life_end, p.window_end) as spread_end,
        micros(spread_start, spread_end) as total,
        least(greatest(micros(spread_start, piece_end), 0), total) as running,
        running - least(greatest(micros(spread_start, piece_start), 0), total) as weight
    from summed_pods as p
    join days as d on p.window_start < d.day_end and p.window_end > d.day_start
    where d.day between $first_day and $last_day
),
node_models as (
    select cluster, node, day, max(gpu_model) as gpu_model from nodes group by all
)
select p.day, p.piece_start as window_start, p.piece_end as window_end, p.cluster, p.node,
    coalesce(p.gpu_model, m.gpu_model) as gpu_model,
    p.namespace, n.workload, p.pod, p.role, n.owner, n.owner_rule, n.service,
    case when p.life_start is not null then greatest(p.life_start, p.piece_start) end as life_start,
    case when p.life_start is not null then least(p.life_end, p.piece_end) end as life_end,
    greatest(p.gpu_hours, 0) * 3600e6 / p.total as gpus,
    p.gpu_usage,
    part(p.cost, p.running, p.weight, p.total) as cost,
    part(p.gpu_cost, p.running, p.weight, p.total) as gpu_cost,
    part(p.gpu_hours, p.running, p.weight, p.total) as gpu_hours,
    p.has_null_cost, p.has_negative_cost, p.load_id,
    n.controller_workload, coalesce(n.replica, p.pod) as replica,
    n.is_leader, n.has_spares, n.duty, n.is_prefill, n.is_helper, n.report_labels,
    hash(p.piece_start, p.window_start, p.load_id, p.label_set, p.pod, p.role, p.node, p.name_from) as line, p.label_set,
    case when p.name_from > p.piece_start then p.name_from end as name_from,
    case when p.name_until < p.piece_end then p.name_until end as name_until,
    p.gpu_shares, p.unbilled_usage, p.unbilled_usage > 0 or p.gpu_shares > 0 or p.gpu_model is not null as has_device
from pieces as p
join pod_names as n using (label_set)
left join node_models as m on m.cluster = p.cluster and m.node = p.node and m.day = p.day
where p.weight > 0
