-- One row a pod and window that may hold a GPU, with what the settings and Prometheus say of its part of a card.
with told as (
    select n.labelling, s.mig_slices, s.gpu_share
    from pod_names as n
    join workload_parts as s on fits_workload(s.pattern, n.controller_workload) or fits_workload(s.pattern, n.workload)
    qualify row_number() over (partition by n.labelling order by len(s.pattern) desc, s.pattern) = 1
),
measured as (
    select p.line, unnest(arg_max(
        {mig_slices: c.mig_slices, shares: c.shares, node_shares: c.node_shares, node_labels: c.node_labels},
        (c.load_id, c.window_start)
    ))
    from raw.card_parts as c
    join days as d on c.window_start < d.day_end and c.window_end > d.day_start
    join listed_windows as p on p.day = d.day and p.pod = c.pod
        and coalesce(c.cluster, p.cluster) = p.cluster and coalesce(c.namespace, p.namespace) = p.namespace
        and c.window_start < p.window_end and c.window_end > p.window_start
    where c.window_start < $last_day_end and c.window_end > $first_day_start
    group by p.line
),
-- A pod that OpenCost bills no GPU still holds one in the hours in which it does nothing.
seen_on_cards as (
    select distinct day, cluster, namespace, pod, true as is_on_card from listed_windows where has_device and role = 'pod'
)
select p.line, f.frame, p.day, p.cluster, p.node, p.workload, p.labelling, p.gpu_model, p.gpu_hours, p.gpu_cost,
    coalesce(p.node, hash(p.labelling, p.gpu_model)::varchar) as machine,
    coalesce(micros(p.life_start, p.life_end), 0) / 3600e6 as hours_lived,
    t.mig_slices as told_slices, t.gpu_share as told_share, m.mig_slices, coalesce(m.shares, p.gpu_shares) as shares,
    m.node_shares, m.node_labels, p.unbilled_usage > 0 as has_unbilled_usage, m.line is not null as is_measured
from listed_windows as p
join frames as f on f.is_billed and f.cluster = p.cluster and f.window_start = p.window_start and f.window_end = p.window_end
left join told as t on t.labelling = p.labelling and p.pod is not null
left join measured as m using (line)
left join seen_on_cards as c on c.day = p.day and c.cluster = p.cluster and c.namespace = p.namespace and c.pod = p.pod
where p.role <> 'idle'
    and (p.gpu_hours <> 0 or p.gpu_cost <> 0 or c.is_on_card or t.labelling is not null or m.line is not null)
