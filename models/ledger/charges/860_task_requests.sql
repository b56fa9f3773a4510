-- One row per request that names a task, in each window, with the working cost that it took or its hosted API's.
-- publish: by day, visible by team
-- needs: call_costs
select day, cluster, team, service, task_id, customer, started_at, is_repeated, money(sum(cost)) as cost
from call_costs
where task_id is not null
group by all
