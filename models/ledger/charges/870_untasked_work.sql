-- One row a day, payer and service: its working cost that no task_id accounts for.
-- publish: by month, visible to admins
select day, cluster, team, service, money(sum(cost)) as cost
from (
    select day, cluster, team, service, cost from ledger_daily where family in ('working', 'hosted_api')
    union all
    select day, cluster, team, service, -cost from task_requests
)
group by all
