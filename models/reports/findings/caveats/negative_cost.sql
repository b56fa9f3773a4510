select 'warning' as severity, workload as subject, cost,
    format('{} has a negative cost {}. The sign is kept.', workload, days) as message,
    'If it is not a credit, check OpenCost''s prices and pull those days again.' as fix,
    'Some of its cost is negative, which lowers the figure.' as caveat,
    [workload] as workloads, true as is_about_price
from cases_of('bill_findings', 'negative_cost')
