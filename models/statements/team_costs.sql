-- For the build. One row a month, cluster and team, whose name is a key.
select strftime(day, '%Y-%m') as month, cluster, team, sum(cost) as cost
from (select day, cluster, team, sum(cost) as cost from published_ledger_daily group by all)
group by all
order by all
