select 'info' as severity, cluster as subject, cost,
    format('The bill of {} has no idle rows on {} of its days, so capacity that no pod reserved is not counted there.',
        cluster, day_count) as message,
    'Save the response with includeIdle=true and shareIdle=false, or pull <how>.' as fix, 'pull' as command
from cases_of('bill_findings', 'no_idle')
