select 'warning' as severity, null::double as cost,
    format('The bill, lives, holds or settings of {} changed after the sweep of {} to {}, so its busy time is unknown.',
        some_of(list(distinct workload)), min(day), max(day)) as message,
    'Sweep those days again <how>. A sweep cannot be combined with loaded requests, '
        || 'token splits or derived sessions.' as fix,
    'sweep' as command,
    'Its sweep is out of date, so its tokens and busy time are incomplete.' as caveat,
    list(distinct workload) as workloads
from stale_sweeps
where in_period(day) and picked('clusters', cluster)
having count(*) > 0
