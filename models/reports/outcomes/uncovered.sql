-- One row per service: its cost on the days that no outcomes cover.
select service, sum(cost) as cost, count(distinct day) as days
from ledger_daily
anti join (from outcome_coverage where has_outcomes) using (day, service)
where in_view(day, cluster, team, service)
group by all
having sum(cost) <> 0
order by cost desc, service
