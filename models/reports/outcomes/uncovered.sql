-- One row a service: its cost on the days that no load of outcomes covers.
select service, sum(cost) as cost, count(distinct day) as days
from ledger_daily
anti join outcome_coverage using (day, service)
where in_view(day, cluster, team, service)
group by all
having sum(cost) <> 0
order by cost desc, service
