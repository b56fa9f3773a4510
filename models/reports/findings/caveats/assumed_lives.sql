select 'warning' as severity, sum(cost) as cost, cluster as subject,
    format('The bill of {} does not say how long its GPU pods ran {}, so that is inferred from their costs. '
        || 'On a kind of node where no pod ran all day, GPU-hours and any cost computed from a rate are too high.',
        cluster, day_range(min(day), max(day))) as message,
    'OpenCost''s CSV export lacks those times. Pull <how>, or use opencost-parquet-exporter.' as fix, 'pull' as command,
    'How long its pods ran is inferred, so its GPU-hours may be too high.' as caveat,
    list(distinct workload) as workloads
from bill_findings
where finding = 'assumed_lives' and in_period(day) and picked('clusters', cluster)
group by cluster
