-- One row per pod and window, its containers summed; two lives of one name stay apart.
-- So do rows that name no pod, by node and labels.
select cluster, namespace, pod, role, window_start, window_end, load_id, name_from, name_until,
    max(controller) as controller,
    arg_max(node, (total_cost, node)) as node,
    max(gpu_model) as gpu_model,
    max(labels) as labels,
    hash(cluster, namespace, max(controller), coalesce(max(controller), pod), max(labels)) as label_set,
    min(greatest(start, window_start)) filter (where has_life) as life_start,
    max(least("end", window_end)) filter (where has_life) as life_end,
    money(sum(total_cost)) as cost,
    money(sum(gpu_cost)) as gpu_cost,
    money(sum(gpu_hours)) as gpu_hours,
    round(
        sum(gpu_usage * gpu_hours) filter (where gpu_hours > 0)
        / sum(gpu_hours) filter (where gpu_hours > 0 and gpu_usage is not null), 12
    ) as gpu_usage,
    case when sum(gpu_hours) = 0 then max(gpu_usage) end as unbilled_usage,
    nullif(count(*) filter (where is_gpu_shared), 0) as gpu_shares,
    coalesce(bool_or(has_null_cost), false) as has_null_cost,
    bool_or(total_cost < 0 or gpu_cost < 0) as has_negative_cost
from (
    select r.* exclude (own_labels) replace (coalesce(c.job_labels, own_labels, labels) as labels),
        greatest(start, r.window_start) < least("end", window_end) as has_life
    from (from bill_rows left join own_labels using (cluster, node, window_start, namespace, labels)) as r
    left join data_caches as c on c.cluster = r.cluster and c.namespace = r.namespace and c.window_start = r.window_start
        and c.own = coalesce(r.own_labels, r.labels)
)
group by cluster, namespace, pod, role, window_start, window_end, load_id, name_from, name_until,
    case when pod is null then hash(node, controller, labels) end
