select 'warning' as severity, cluster || '/' || node as subject, sum(excess_gpu_cost) as cost,
    format('Pods on {}/{} were billed {:.1f} GPU-hours more than the node has, between {} and {}. '
        || 'OpenCost bills each slice of a shared GPU as a whole one.',
        cluster, node, sum(excess_gpu_hours)::double, min(day), max(day)) as message,
    'Divide OpenCost''s GPU price by the slices a GPU, or load the invoice so that statements add up to it.' as fix
from nodes_daily
where excess_gpu_hours > 0 and in_period(day) and picked('clusters', cluster)
group by cluster, node
