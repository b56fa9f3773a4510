-- One row per watched pod and window, with its usage. One that has none, as it was overhead when it was compacted,
-- has no evidence.
with watched_bill as (
    select *, pod_window_id(cluster, namespace, workload, life_name(pod, name_from), window_start, has_gpu) as pod_window
    from (select *, gpu_hours <> 0 or gpu_cost <> 0 as has_gpu from bill where is_watched)
)
select b.*, u.* exclude (day, pod_window, cluster, namespace, pod) replace (coalesce(u.evidence, 'none') as evidence)
from watched_bill as b
left join (from published_usage_pods where day between $first_day and $last_day) as u using (pod_window)
