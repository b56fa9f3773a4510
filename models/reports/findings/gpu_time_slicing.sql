select 'warning' as severity, cluster || '/' || node as subject, sum(excess_gpu_cost) as cost,
    format('Pods on {}/{} were billed {:.1f} GPU-hours more than the node has, {}. '
        || 'They seem to share cards, so they were scaled down to the node, '
        || 'and divide all of it even when shares were free.',
        cluster, node, sum(excess_gpu_hours)::double, day_range(min(day), max(day))) as message,
    'Let OpenCost or Prometheus see the node label nvidia.com/gpu.replicas, or set gpu_share <how>. Each pod then pays '
        || 'for its own part. Leave OpenCost''s GPU price as it is.' as fix, 'workloads.PATTERN' as setting
from nodes_daily
where excess_gpu_hours > 0 and in_period(day) and picked('clusters', cluster)
group by cluster, node
