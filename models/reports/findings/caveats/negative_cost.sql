select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('{} has a negative cost {}. The sign is kept.', workload, day_range(min(day), max(day))) as message,
    'If it is not a credit, check OpenCost''s prices and pull those days again.' as fix,
    'Some of its cost is negative, which lowers the figure.' as caveat,
    [workload] as workloads, []::varchar[] as services, true as is_about_price
from bill_findings
where finding = 'negative_cost' and in_period(day) and picked('clusters', cluster)
group by workload
