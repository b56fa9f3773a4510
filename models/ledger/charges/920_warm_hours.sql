-- One row per hour, workload and payer: its measured cost, and the part of that in which it was held doing nothing.
-- `hour` is on the clock of the settings' zone. Longer windows cannot tell one hour from another, and are left out.
-- publish: by day, visible by team
with windows as (
    select day, cluster, workload, team, service, window_start, sum(cost) as cost,
        sum(cost) filter (family in ('warm_hold', 'wrong_prewarms') or state in ('inactive', 'asleep')) as waiting_cost
    from ledger
    where evidence <> 'none' and state <> 'unmeasured' and window_end <= window_start + interval 1 hour
    group by all
)
select day, cluster, workload, team, service, hour(timezone($timezone, timezone('UTC', window_start)))::tinyint as hour,
    money(sum(cost)) as cost, money(coalesce(sum(waiting_cost), 0)) as waiting_cost
from windows
group by all
