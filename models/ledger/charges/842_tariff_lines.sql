-- One row per day, workload, team and `part` of a tariff. A team pays the `price` and has its cost `replaced`; the owner
-- has `recovered` the one and `taken_over` the other, so they add up to zero. `at_cost` stays with whoever had it.
-- publish: by month, visible by team
-- reused by: month try
-- needs: pool_bills
with pools as (
    select day, b.cluster, workload, t.owner as team, t.service,
        money(sum(price)) as price, money(sum(replaced)) as replaced, money(sum(cost - replaced)) as at_cost
    from pool_bills as b
    join tariff_days as t using (day, workload)
    group by all
),
owners as (
    select day, cluster, workload, coalesce(r.to_team, team) as team, service,
        coalesce(part(price, r.running, r.weight, r.total), price) as price,
        coalesce(part(replaced, r.running, r.weight, r.total), replaced) as replaced,
        coalesce(part(at_cost, r.running, r.weight, r.total), at_cost) as at_cost
    from pools
    left join recharge_parts as r using (day, team, service, workload)
)
select * exclude (cost, replaced, price), 'price' as part, money(price) as amount
from pool_bills
where uncached_input_tokens + cached_input_tokens + output_tokens > 0
union all by name
select day, cluster, workload, team, service, 'replaced' as part, money(-replaced) as amount, money(cost - replaced) as at_cost
from pool_bills
where cost <> 0
union all by name
select day, cluster, workload, team, service, 'recovered' as part, money(-price) as amount from owners
union all by name
select day, cluster, workload, team, service, 'taken_over' as part, money(replaced) as amount, money(at_cost) as at_cost from owners
