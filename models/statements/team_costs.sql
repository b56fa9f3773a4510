-- For the build. One row a month, cluster and team, whose name is a key.
select strftime(day, '%Y-%m') as month, cluster, team, sum(cost) as cost
from (select day, cluster, team, sum(cost) as cost from published_payer_days where cost is not null group by all)
group by all
order by all
