-- One row per cluster window, idle or overhead, and payer.
-- Reservations take their idle first.
-- view
-- reused by: month try
with reserved as (
    select *, cost as gpu_cost, 'idle' as state, 'none' as evidence, false as is_standby, '__idle__' as namespace
    from reserved_claims
),
pools as (
    select *, 'overhead' as pool from claims where state = 'overhead'
    union all
    select * replace (gpu_cost as cost), 'idle_gpu' from claims where state = 'idle'
    union all
    select * replace (money(cost - gpu_cost) as cost, money(0) as gpu_cost, money(0) as gpu_hours), 'idle_other'
    from claims
    where state = 'idle'
    union all by name
    select * exclude (team) replace (-cost as cost, -gpu_cost as gpu_cost, -gpu_hours as gpu_hours), 'idle_gpu' as pool
    from reserved
),
parts as (
    select p.* exclude (pool) replace (
        coalesce(w.team, $platform_team) as team,
        coalesce(w.service, 'platform') as service,
        p.state || ': ' || case
            when w.team is null then 'platform' when p.state = 'idle' then $idle_policy else $overhead_policy
        end as rule,
        if(w.team is null, p.cost, part_between(p.cost, w.since, w.until)) as cost,
        if(w.team is null, p.gpu_cost, part_between(p.gpu_cost, w.since, w.until)) as gpu_cost,
        if(w.team is null, p.gpu_hours, part_between(p.gpu_hours, w.since, w.until)) as gpu_hours
    )
    from pools as p
    left join sharers as w using (day, cluster, pool)
    where p.cost <> 0 or p.gpu_cost <> 0 or p.gpu_hours <> 0
    union all by name
    select *, 'reservation' as service, 'idle: reserved' as rule from reserved
)
select * exclude (cost, gpu_cost, gpu_hours),
    money(sum(cost)) as cost, money(sum(gpu_cost)) as gpu_cost, money(sum(gpu_hours)) as gpu_hours
from parts
group by all
having sum(cost) <> 0 or sum(gpu_cost) <> 0 or sum(gpu_hours) <> 0
