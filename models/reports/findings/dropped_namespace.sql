with dropped as (
    select cluster, coalesce(namespace, 'rows without a namespace') as namespace, sum(cost) as cost,
        min(day) as first_day, max(day) as last_day, list_sort(list(distinct load_id)) as loads
    from dropped_namespaces
    where in_period(day) and picked('clusters', cluster)
    group by all
)
select 'warning' as severity, cost, cluster || '/' || namespace as subject,
    format('A later pull of {} no longer listed {} for hours {}. It is still billed, from load {}{}.',
        cluster, namespace, day_range(first_day, last_day), array_to_string(loads[:10], ', '),
        case when len(loads) > 10 then ' and others' else '' end) as message,
    'If the server has only lost its data, no action is needed. If it corrected the bill, undo those loads <how>.'
        as fix, 'undo' as command
from dropped
