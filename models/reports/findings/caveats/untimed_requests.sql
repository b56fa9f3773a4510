select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('{:,} calls to {} {} were logged with zero duration, as time-outs are. They used a GPU '
        || 'for an unknown time, which is booked as standby or to other requests.',
        sum(requests)::bigint, workload, day_range(min(day), max(day))) as message,
    'Load the engine''s spans for those calls, or raise the gateway''s time-out.' as fix,
    'Some of its calls used a GPU for an unknown time, so working cost is too low.' as caveat,
    [workload] as workloads, []::varchar[] as services
from evidence_findings
where finding = 'untimed_requests' and in_period(day) and picked('clusters', cluster)
group by workload
