-- One row a day, payer and service with outcomes that day: its working cost that no task_id accounts for.
-- publish: by month, visible by team
select day, cluster, team, service, money(sum(cost)) as cost
from (
    select day, cluster, team, service, cost from published_ledger_daily where family in ('working', 'hosted_api')
    union all
    select day, cluster, team, service, -cost from published_task_requests
)
semi join outcome_loads using (day, service)
where day between $first_day and $last_day
group by all
