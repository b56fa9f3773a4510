select 'warning' as severity, sum(cost) as cost, cluster as subject,
    format('The GPUs of {} were repriced {}, but its nodes are not known, '
        || 'so its idle GPU cost was scaled like its pods'' cost.', cluster, day_range(min(day), max(day))) as message,
    'Load OpenCost''s /assets for those days, or pull them <how>, and idle is priced node by node.' as fix,
    'pull' as command
from bill_findings
where finding = 'scaled_idle' and in_period(day) and picked('clusters', cluster)
group by cluster
