select 'warning' as severity, workload as subject, cost,
    format('OpenCost gave a null cost for {} in {} of its pods'' windows {}. '
        || 'Only the known parts are counted, so the true cost may be higher.',
        workload, windows::bigint, days) as message,
    'Give OpenCost a price for that node type, then pull those days again.' as fix,
    'OpenCost had no price for some of its time, so the figure may be too low.' as caveat,
    [workload] as workloads, true as is_about_price
from cases_of('bill_findings', 'null_cost')
