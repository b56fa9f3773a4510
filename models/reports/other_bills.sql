-- Ends other_policy.sql. One row per cluster and team, as in statements/team_costs.sql.
select cluster, team, coalesce(sum(amount) filter (not is_price), 0) as cost, coalesce(sum(amount) filter (is_price), 0) as price
from (
    select cluster, team, false as is_price, cost as amount from ledger_daily
    union all
    select cluster, team, part in ('price', 'recovered'), amount from tariff_lines
)
group by all
