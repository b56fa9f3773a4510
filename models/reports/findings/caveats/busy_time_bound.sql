select 'info' as severity, workload as subject, cost,
    format('{} has no gauge of running requests, and the summed time of its requests counts those that overlap '
        || 'in full. Of that time, only what its GPU activity confirms is serving, and the rest is unmeasured.', workload) as message,
    'Load its request records, from a gateway or from traces, for the exact busy time.' as fix,
    'Its engine only sums the time of its requests, so its busy time is an upper bound and its standby a lower one.'
        as caveat,
    [workload] as workloads, true as is_about_price
from cases_of('evidence_findings', 'busy_time_bound')
