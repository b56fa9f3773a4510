select 'warning' as severity, sum(cost) as cost, cluster || '/' || namespace as subject,
    format('A later pull of {} no longer listed {} for hours {}. It is still billed, from load {}{}.',
        cluster, namespace, day_range(min(day), max(day)), array_to_string(list_sort(list(distinct load_id))[:10], ', '),
        if(count(distinct load_id) > 10, ' and others', '')) as message,
    'If the server has only lost its data, no action is needed. If it corrected the bill, undo those loads <how>.'
        as fix, 'undo' as command
from (select * replace (coalesce(namespace, 'rows without a namespace') as namespace) from dropped_namespaces)
where in_period(day) and picked('clusters', cluster)
group by cluster, namespace
