-- Works each team's total out again from the tables in this pack. In its folder, run: duckdb < statement.sql
with policy as (select * from 'tables/policy.parquet'),
lines as (
    select cluster, team, cost, 0 as price from 'tables/ledger.parquet'
    union all
    select cluster, team, cost, 0 from 'tables/boundary_lines.parquet'
    union all
    -- A tariff moves cost to the pool's owner, and charges a price that no invoice adjusts.
    select cluster, team,
        case when part in ('replaced', 'taken_over') then amount else 0 end,
        case when part in ('price', 'recovered') then amount else 0 end
    from 'tables/tariff_lines.parquet'
),
costs as (select lower(cluster) as cluster, lower(team) as team, sum(cost) as cost, sum(price) as price from lines group by 1, 2),
invoiced as (select lower(cluster) as cluster, sum(amount) as amount from 'tables/invoices.parquet' group by 1),
gaps as (
    select i.cluster, i.amount - coalesce(sum(c.cost), 0) as gap, sum(case when c.cost > 0 then c.cost end) as weight
    from invoiced as i
    left join costs as c on c.cluster = i.cluster
    group by i.cluster, i.amount
),
parts as (
    select cluster, team, cost + price as amount from costs
    union all
    -- The adjustment: a cluster's invoices less its ledger, divided by the teams' cost there.
    select g.cluster, coalesce(c.team, p.platform_team), coalesce(cast(g.gap * (c.cost / g.weight) as decimal(38, 9)), g.gap)
    from gaps as g
    cross join policy as p
    left join costs as c on c.cluster = g.cluster and c.cost > 0
),
unrounded as (
    select team, sum(amount) as amount, floor(round(sum(amount), 6) * 100) as cents
    from parts
    cross join policy
    where hosted_api = 'charge' or cluster not like 'api:%'
    group by team
),
-- The cents that rounding down leaves go to the largest remainders.
ranked as (
    select team, cents, round(sum(amount) over () * 100) - sum(cents) over () as spare,
        row_number() over (order by amount = 0, cents - round(amount, 6) * 100, team) as place
    from unrounded
)
select team, cast(sum(amount) as decimal(28, 2)) as total
from (
    select team, (cents + case when place <= spare then 1 else 0 end) * 0.01 as amount from ranked
    union all
    select lower(team), amount from 'tables/corrections.parquet'
) as billed
group by team
order by team
