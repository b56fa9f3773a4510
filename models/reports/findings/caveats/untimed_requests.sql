select 'warning' as severity, workload as subject, cost,
    format('{:,} calls to {} {} were logged with zero duration, as time-outs are. They used a GPU '
        || 'for an unknown time, which is booked as standby or to other requests.',
        requests::bigint, workload, days) as message,
    'Load the engine''s spans for those calls, or raise the gateway''s time-out.' as fix,
    'Some of its calls used a GPU for an unknown time, so working cost is too low.' as caveat, [workload] as workloads
from cases_of('evidence_findings', 'untimed_requests')
