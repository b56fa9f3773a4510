-- One row per workload and GPU model that is changed (`is_own`), or that the same services use: its cost on the days
-- before and after. `repriced` is the cost before at the price after, which is its own, else that of its GPU model.
with lines as (
    select cluster, workload, gpu_model, state, cost, gpu_cost, gpu_hours, day, list_contains($after, day) as is_after,
        picked('services', service) as is_theirs, list_contains($workloads, workload) and not $by_service as is_named
    from ledger_daily
    where list_contains($before || $after, day) and state not in ('idle', 'overhead')
),
prices as (
    select cluster, gpu_model,
        sum(gpu_cost) filter (is_after) / nullif(sum(gpu_hours) filter (is_after), 0)
            / nullif(sum(gpu_cost) filter (not is_after) / nullif(sum(gpu_hours) filter (not is_after), 0), 0) as rise
    from lines
    group by all
),
days as (
    select cluster, workload, gpu_model, is_named or $by_service as is_own, day, is_after,
        sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as hours,
        sum(cost) filter (state = 'prewarm_miss') as misses
    from lines
    where is_named or is_theirs
    group by all
),
sums as (
    select cluster, workload, gpu_model, is_own,
        coalesce(sum(cost) filter (not is_after), 0) as before, coalesce(sum(cost) filter (is_after), 0) as after,
        sum(hours) filter (not is_after) * after / nullif(sum(hours) filter (is_after), 0) as at_own_price,
        coalesce(sum(gpu_cost) / nullif(sum(cost), 0), 0) as gpu_share,
        coalesce(sum(if(is_after, -misses, misses)), 0) as fewer_misses,
        coalesce(min(hours) filter (not is_after) < 0.95 * max(hours) filter (not is_after), false)
            or count(*) filter (not is_after) between 1 and len($before) - 1 as varied
    from days
    group by all
)
select s.cluster, s.gpu_model, is_api(s.cluster) as is_api, is_own, varied, before::double as before,
    coalesce(at_own_price, before * coalesce(rise, 1))::double as repriced, after::double as after,
    fewer_misses::double as fewer_misses, gpu_share::double as gpu_share
from sums as s
left join prices as p on p.cluster = s.cluster and p.gpu_model is not distinct from s.gpu_model
