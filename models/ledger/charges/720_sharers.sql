-- One row per day, cluster, pool of shared cost and team-and-service with a part in it.
-- reused by: month try
with costs as materialized (
    select day, cluster, team, service, sum(cost) as cost, sum(gpu_cost) as gpu_cost
    from (from direct_lines union all by name from settled_lines)
    group by all
),
pools as (
    select *, 'idle_gpu' as pool, $idle_policy as policy, gpu_cost as basis from costs
    union all select *, 'idle_other', $idle_policy, cost - gpu_cost from costs
    union all select *, 'overhead', $overhead_policy, cost from costs
),
weights as (
    select day, cluster, pool, team, service,
        case policy
            when 'even' then (1e6 * (basis / sum(basis) over (partition by day, cluster, pool, team)))::decimal(38, 9)
            else basis
        end as weight
    from pools
    where basis > 0 and policy <> 'platform'
)
select day, cluster, pool, team, service,
    fraction(sum(weight) over so_far - weight, sum(weight) over whole) as since,
    fraction(sum(weight) over so_far, sum(weight) over whole) as until
from weights
window whole as (partition by day, cluster, pool), so_far as (whole order by team, service)
