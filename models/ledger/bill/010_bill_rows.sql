-- One row an allocation in force: a container in a window, as OpenCost reported it.
-- view
select a.* replace (
        -- A GPU that no pod has is reported under the name of its exporter's pod.
        case when a.gpu_usage is null or (
            a.gpu_hours = 0 and list_bool_or(list_transform(
                $exporters::varchar[], lambda exporter: contains(coalesce(a.pod, a.controller), exporter)
            ))
        ) then null else a.gpu_usage end as gpu_usage
    ),
    case
        when a.namespace = '__idle__' then 'idle'
        when list_contains($overhead_namespaces::varchar[], a.namespace)
            or '__unmounted__' in (a.namespace, a.pod, a.container)
            or ends_with(a.pod, '-unmounted-pvcs') then 'overhead'
        when a.pod is null then 'podless'
        else 'pod'
    end as role
from raw.allocations as a
semi join current_windows($start, $end) as w
    on w.load_id = a.load_id and w.cluster = a.cluster and w.window_start = a.window_start
    and w.namespace is not distinct from a.namespace
where a.window_start < $last_day_end and a.window_end > $first_day_start
