select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('{} finished requests {} while its running-requests gauge read zero, as an embedding '
        || 'model''s does. That gauge is unreliable, so GPU activity was used instead where there was any.',
        workload, day_range(min(day), max(day))) as message,
    'Load its requests, or pull its GPU activity from DCGM.' as fix,
    'Its engine does not show when it is busy, so working time is less exact.' as caveat,
    [workload] as workloads, []::varchar[] as services
from evidence_findings
where finding = 'blind_gauge' and in_period(day) and picked('clusters', cluster)
group by workload
