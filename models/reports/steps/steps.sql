-- One row per service and step. A cost of which nothing is known is null.
with by_payers as (
    select service, step, kind, max(columns('^(count|failed|micros|calls|unpriced_calls)$')),
        sum(columns('(cost|seconds|holds)$'))
    from steps_daily
    where in_period(day) and picked('teams', team) and picked('services', service)
    group by day, service, step, kind, payers
),
summed as (
    select service, step, kind, sum(columns(* exclude (service, step, kind))) from by_payers group by service, step, kind
)
select service, step, kind, count::bigint as count, failed::bigint as failed, micros / 1e6 as seconds,
    if(unpriced_calls > 0 and cost = 0, null, cost) as cost,
    if(unpriced_calls > 0 and cost = 0, null, failed_cost) as failed_cost,
    if(unmeasured_holds > 0, nullif(held_cost, 0), held_cost) as held_cost,
    if(unmeasured_holds > 0, nullif(round(held_gpu_seconds, 6), 0), round(held_gpu_seconds, 6)) as held_gpu_seconds,
    unpriced_calls::bigint as unpriced_calls, unmeasured_holds::bigint as unmeasured_holds
from summed
order by summed.cost + coalesce(summed.held_cost, 0) desc, service, step, kind
