-- One row per pod and window that may hold a GPU, with what the settings and Prometheus say of its part of a card.
with configured as (
    select n.label_set, s.mig_slices, s.gpu_share
    from pod_names as n
    join workload_parts as s on fits_workload(s.pattern, n.controller_workload) or fits_workload(s.pattern, n.workload)
    qualify row_number() over (partition by n.label_set order by len(s.pattern) desc, s.pattern) = 1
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
-- OpenCost does not see a card that a pod claims through Dynamic Resource Allocation, but DCGM names the pod on it.
on_devices as (
    select distinct p.line, p.cluster, p.node, p.window_start, v.device, micros(p.life_start, p.life_end) as lived,
        micros(p.window_start, p.window_end) as length
    from raw.devices as v
    join days as d on v.start < d.day_end and v."end" >= d.day_start
    join listed_windows as p on p.day = d.day and p.pod = v.pod
        and coalesce(v.cluster, p.cluster) = p.cluster and coalesce(v.namespace, p.namespace) = p.namespace
        and v.start < p.window_end and v."end" >= p.window_start
    where v.start < $last_day_end and v."end" >= $first_day_start and p.role = 'pod' and p.gpu_hours = 0 and p.gpu_cost = 0
        and not is_exporter(p.pod, $exporters)
),
claimed as (
    select line, sum(part) as claimed_cards
    from (
        select line, least(length / sum(lived) over (partition by cluster, node, window_start, device), 1) as part
        from on_devices
        -- A file that names no devices may repeat a pull that does.
        qualify device is not null or count(device) over (partition by line) = 0
    )
    group by line
),
-- A pod that OpenCost bills no GPU still holds one in the hours in which it does nothing.
seen_on_cards as (
    select distinct day, cluster, namespace, pod, true as is_on_card from listed_windows where has_device and role = 'pod'
)
select p.line, f.frame, p.day, p.cluster, p.node, p.workload, p.label_set, p.gpu_model, p.gpu_hours, p.gpu_cost,
    coalesce(p.node, hash(p.label_set, p.gpu_model)::varchar) as machine,
    coalesce(micros(p.life_start, p.life_end), 0) / 3600e6 as hours_lived,
    t.mig_slices as configured_slices, t.gpu_share as configured_share, m.mig_slices, coalesce(m.shares, p.gpu_shares) as shares,
    m.node_shares, m.node_labels, p.unbilled_usage > 0 as has_unbilled_usage, m.line is not null as is_measured,
    claimed.claimed_cards
from listed_windows as p
join frames as f on f.is_billed and f.cluster = p.cluster and f.window_start = p.window_start and f.window_end = p.window_end
left join configured as t on t.label_set = p.label_set and p.pod is not null
left join measured as m using (line)
left join claimed using (line)
left join seen_on_cards as c on c.day = p.day and c.cluster = p.cluster and c.namespace = p.namespace and c.pod = p.pod
where p.role <> 'idle'
    and (p.gpu_hours <> 0 or p.gpu_cost <> 0 or c.is_on_card or t.label_set is not null or m.line is not null
        or claimed.line is not null)
