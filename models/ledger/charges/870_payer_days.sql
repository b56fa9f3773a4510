-- One row a day, payer and service: its cost, and the working cost that no task_id accounts for.
-- What looks at all of history reads these, which are far fewer than the rows of `ledger_daily`.
-- publish: by month, visible to admins
select day, cluster, team, service, money(sum(cost)) as cost, money(sum(untasked_cost)) as untasked_cost
from (
    select day, cluster, team, service, cost, if(family in ('working', 'hosted_api'), cost, null) as untasked_cost
    from ledger_daily
    union all
    select day, cluster, team, service, null, -cost from task_requests
)
group by all
