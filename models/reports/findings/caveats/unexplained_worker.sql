select 'warning' as severity, workload as subject, cost,
    format('{} has GPU workers that no request or gauge names {}. They may be peers or spares, '
        || 'so their time is unmeasured.', workload, days) as message,
    'Pull GPU activity from DCGM, which distinguishes peers from spares.' as fix,
    'Some of its GPU workers are not explained by any record, so its cost may be shared out wrongly.' as caveat,
    [workload] as workloads
from cases_of('evidence_findings', 'unexplained_worker')
