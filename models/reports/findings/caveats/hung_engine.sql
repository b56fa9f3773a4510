select 'warning' as severity, workload as subject, cost,
    format('{} had requests waiting and produced no token for over 15 minutes, last on {}. Its engine was '
        || 'probably hung, so that time is unmeasured.', workload, last_day) as message,
    'Restart the pod, and give it a liveness probe that generates a token.' as fix,
    'Its engine was hung for a time, which its cost includes.' as caveat, [workload] as workloads
from cases_of('evidence_findings', 'hung_engine')
