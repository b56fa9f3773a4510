select 'warning' as severity, workload as subject, cost,
    format('{} reported running requests while producing no tokens, last on {}. That time is not booked as serving: '
        || 'it is standby where the GPU was inactive, and unmeasured where there is no GPU reading.',
        workload, last_day) as message,
    'Restart the pod if its gauge stays high, as vLLM''s can after requests are aborted.' as fix,
    'Its engine''s gauge was wrong for a time, so its busy time is less exact.' as caveat, [workload] as workloads
from cases_of('evidence_findings', 'stuck_gauge')
