with days as (select distinct day from billed_time where in_period(day)),
costs as (
    select day, team, sum(cost) as cost
    from (select day, cluster, team, cost from ledger_daily union all select day, cluster, team, amount from tariff_lines)
    where in_period(day) and is_charged(cluster, $hosted_api_policy)
    group by all
)
select team, day, sum(coalesce(cost, 0)) over (partition by team order by day) as cost
from days
cross join (select distinct team from costs)
left join costs using (day, team)
order by team, day
