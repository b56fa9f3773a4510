-- For the build. One row per month, cluster and team, whose name is a key. A tariff moves `cost` to the pool's owner,
-- and its `price` is kept apart because no invoice adjusts it.
select strftime(day, '%Y-%m') as month, cluster, team, sum(cost) as cost, coalesce(sum(price), 0) as price
from (
    select day, cluster, team, sum(cost) as cost, null as price from published_payer_days where cost is not null group by all
    union all
    select day, cluster, team, if(part in ('price', 'recovered'), 0, amount), if(part in ('price', 'recovered'), amount, 0)
    from published_tariff_lines
)
group by all
order by all
