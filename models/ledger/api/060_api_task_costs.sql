-- One row per hosted call that names a task or a step, or hour of a customer's other calls, with its first payer and its cost.
-- publish: by day, visible to admins
-- view
-- needs: api_calls
select day, cluster, workload, team, service, task_id, started_at, call, customer, is_priced, cost
from api_costs
where (call is not null or coalesce(task_id, customer) is not null) and (is_priced or cost <> 0)
