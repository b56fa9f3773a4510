-- The activity may be OpenCost's own figure, or DCGM's from Prometheus.
with days as (
    select day, cluster, workload from bill_findings where finding = 'gpu_without_cost'
    union
    select day, cluster, workload from ledger_daily
    where state = 'active' and evidence = 'gpu'
    group by all
    having sum(cost) > 0 and sum(gpu_hours) = 0 and sum(gpu_cost) = 0
)
select 'warning' as severity, workload as subject, null::double as cost,
    format('{} uses a GPU, or part of one, that has no price {}, so its GPU cost is too low.',
        workload, day_range(min(day), max(day))) as message,
    'Load OpenCost''s /assets or a rate for its card. If it holds part of one, pull Prometheus, or set mig or '
        || 'gpu_share <how>.' as fix, 'workloads.PATTERN' as setting,
    'Some of its GPUs were billed at nothing, so the figure is too low.' as caveat,
    [workload] as workloads, true as is_about_price
from days
where in_period(day) and picked('clusters', cluster)
group by workload
