-- One row per month and cluster with invoices, and team: the adjustment that each unit of its cost there carries.
-- publish: whole, visible by team
-- needs: published_invoices
with invoiced as (select month, name_key(cluster) as key, sum(amount) as amount from published_invoices group by all),
costs as (
    select month, key, l.cluster, l.team, i.amount, sum(l.cost) as cost
    from invoiced as i
    join (select day, cluster, team, sum(cost) as cost from published_payer_days where cost is not null group by all) as l
        on strftime(l.day, '%Y-%m') = i.month and name_key(l.cluster) = i.key
    group by all
)
select month, (month || '-01')::date as first_day, cluster, team,
    if(cost > 0, (amount - sum(cost) over whole) / sum(cost) filter (where cost > 0) over whole, 0) as share
from costs
window whole as (partition by month, key)
