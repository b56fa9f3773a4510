select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('{} has GPU workers that no request or gauge names {}. They may be peers or spares, '
        || 'so their time is unmeasured.',
        workload, day_range(min(day), max(day))) as message,
    'Pull GPU activity from DCGM, which distinguishes peers from spares.' as fix,
    'Some of its GPU workers are not explained by any record, so its cost may be shared out wrongly.' as caveat,
    [workload] as workloads, []::varchar[] as services
from evidence_findings
where finding = 'unexplained_worker' and in_period(day) and picked('clusters', cluster)
group by workload
