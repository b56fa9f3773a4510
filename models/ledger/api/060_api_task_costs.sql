-- One row a hosted call that names a task, with its first payer and its cost.
-- publish: by day, visible to admins
-- view
-- needs: api_calls
select day, cluster, workload, team, service, task_id, started_at, cost
from api_costs
where task_id is not null and (is_priced or cost <> 0)
