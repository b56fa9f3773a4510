select 'warning' as severity, workload as subject, cost,
    format('{} finished requests {} while its running-requests gauge read zero, as an embedding '
        || 'model''s does. That gauge is unreliable, so GPU activity was used instead where there was any.',
        workload, days) as message,
    'Load its requests, or pull its GPU activity from DCGM.' as fix,
    'Its engine does not show when it is busy, so working time is less exact.' as caveat, [workload] as workloads
from cases_of('evidence_findings', 'blind_gauge')
