select 'warning' as severity, workload as subject, null::double as cost,
    format('OpenCost gave a null cost for {} in {} of its pods'' windows {}. '
        || 'Only the known parts are counted, so the true cost may be higher.',
        workload, sum(windows)::bigint, day_range(min(day), max(day))) as message,
    'Give OpenCost a price for that node type, then pull those days again.' as fix,
    'OpenCost had no price for some of its time, so the figure may be too low.' as caveat,
    [workload] as workloads, []::varchar[] as services, true as is_about_price
from bill_findings
where finding = 'null_cost' and in_period(day) and picked('clusters', cluster)
group by workload
