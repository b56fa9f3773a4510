-- One row per day, payer and service: its cost, how much of that is measured, and the working cost that no task_id
-- accounts for. A workload's requests are divided as its working cost is.
-- What looks at all of history reads these, which are far fewer than the rows of `ledger_daily`.
-- publish: by month, visible to admins
with lines as (
    select day, cluster, team, service, workload, sum(cost) as cost,
        sum(cost) filter (family in ('working', 'hosted_api')) as working_cost,
        sum(cost) filter (family in ('working', 'hosted_api', 'warm_hold') or state in ('inactive', 'asleep')) as measured_cost,
        sum(cost) filter (state = 'unmeasured') as unmeasured_cost
    from ledger_daily
    group by all
),
served as (
    select day, workload, requests from published_serving_daily
    union all
    select day, workload, sum(requests) from published_api_hours where day between $first_day and $last_day group by all
),
parts as (
    select lines.*, working_cost as untasked_cost,
        (requests * working_cost::double / nullif(sum(working_cost) over (partition by day, workload), 0))::decimal(28, 3)
            as requests
    from lines
    left join served using (day, workload)
    union all by name
    select day, cluster, team, service, -cost as untasked_cost from task_requests
)
select day, cluster, team, service, money(sum(columns('cost$'))), sum(requests) as requests
from parts
group by all
