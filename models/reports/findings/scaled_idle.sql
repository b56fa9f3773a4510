select 'warning' as severity, cost, cluster as subject,
    format('The GPUs of {} were repriced {}, but its nodes are not known, '
        || 'so its idle GPU cost was scaled like its pods'' cost.', cluster, days) as message,
    'Load OpenCost''s /assets for those days, or pull them <how>, and idle is priced node by node.' as fix,
    'pull' as command
from cases_of('bill_findings', 'scaled_idle')
