select 'info' as severity, cluster as subject, null::double as cost,
    format('The bill of {} has no idle rows on {} of its days, so capacity that no pod reserved is not counted there.',
        cluster, count(*)) as message,
    'Save the response with includeIdle=true and shareIdle=false, or pull <how>.' as fix, 'pull' as command
from bill_findings
where finding = 'no_idle' and in_period(day) and picked('clusters', cluster)
group by cluster
