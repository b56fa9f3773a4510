-- One row per container, or a pod's life, and window: the bill for the time that was held, at OpenCost's prices.
-- view
select a.* replace (
        -- A GPU that no pod has is reported under the name of its exporter's pod.
        if(a.gpu_usage is null or (a.gpu_hours = 0 and is_exporter(coalesce(a.pod, a.controller), $exporters)), null, a.gpu_usage)
            as gpu_usage
    ),
    case
        when a.namespace = '__idle__' then 'idle'
        when list_contains($overhead_namespaces::varchar[], a.namespace)
            or '__unmounted__' in (a.namespace, a.pod, a.container)
            or ends_with(a.pod, '-unmounted-pvcs') then 'overhead'
        when a.pod is null then 'podless'
        else 'pod'
    end as role
from (
    from (from listed_rows union all by name from lost_steps) as r
    anti join (from irregular_windows where is_gap) using (cluster, window_start, window_end)
    anti join timed_pods using (cluster, window_start, namespace, pod)
    anti join timed_idle using (cluster, window_start, window_end, namespace)
    union all by name
    select * exclude (listed_cost, listed_gpu_cost) from timed_pods where start < "end" or total_cost <> 0
    union all by name
    select * exclude (has_idle, change) from timed_idle where has_idle
) as a
