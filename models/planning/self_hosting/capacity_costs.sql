-- One row per workload: its warm hold, and the idle nodes that would fall to it if they were divided by cost.
-- `service` is the one, if any, that is most of the workload and runs mostly on it.
with lines as (from ledger_daily where in_period(day) and state not in ('overhead', 'api')),
days as (
    select day, cluster, workload, state = 'idle' as is_idle, sum(cost) filter (family = 'warm_hold') as warm_hold,
        greatest(sum(gpu_cost), 0) as gpu, greatest(sum(cost - gpu_cost), 0) as other
    from lines
    group by all
),
shares as (
    select workload, is_idle, warm_hold,
        coalesce(sum(gpu) filter (is_idle) over same * (gpu / nullif(sum(gpu) filter (not is_idle) over same, 0)), 0)
        + coalesce(
            sum(other) filter (is_idle) over same * (other / nullif(sum(other) filter (not is_idle) over same, 0)), 0
        ) as idle
    from days
    window same as (partition by day, cluster)
),
uses as (
    select workload, service, sum(cost) as used
    from ledger_daily
    where in_period(day) and state in ('serving', 'active', 'unmeasured', 'api')
    group by workload, service
    qualify used > 0.5 * sum(used) over (partition by workload) and used >= 0.8 * sum(used) over (partition by service)
)
select workload, service, sum(idle)::double as idle_cost, coalesce(sum(warm_hold), 0) as warm_hold_cost
from shares
left join uses using (workload)
where not is_idle
group by all
