select 'warning' as severity, sum(cost) as cost, cluster as subject,
    format('The GPUs of {} were priced again between {} and {}, but its nodes are not known, '
        || 'so its idle GPU cost was scaled as its pods'' was.', cluster, min(day), max(day)) as message,
    'Load OpenCost''s /assets for those days, or use `goodspend pull`, and idle is priced node by node.' as fix
from price_doubts
where doubt = 'scaled_idle' and in_period(day) and picked('clusters', cluster)
group by cluster
