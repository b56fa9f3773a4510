-- The bounds are wide, and hold only for currencies worth about a dollar.
select 'warning' as severity, sum(gpu_cost) as cost,
    format('In {}, OpenCost prices {} at {:.4f} {} a GPU-hour, which is unlike any real price.',
        cluster, coalesce(gpu_model, node_type, 'its GPUs'), (sum(gpu_cost) / sum(gpu_hours))::double, $currency)
        as message,
    'Set the GPU price in OpenCost''s custom pricing, or load the invoice so that statements add up to it.' as fix
from nodes_daily
where gpu_hours > 0 and in_period(day) and picked('clusters', cluster)
    and $currency in ('USD', 'EUR', 'GBP', 'CHF', 'CAD', 'AUD')
    and gpu_cost / gpu_hours not between 0.03 and 50
group by cluster, coalesce(gpu_model, node_type, 'its GPUs')
