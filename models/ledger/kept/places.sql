-- One row a watched pod and window, under a name that no setting changes. Rows that name no pod are alike
-- within their workload, and records can divide only those with a GPU.
select *, coalesce(pod, workload) as place
from billed
where day between $first_day and $last_day and (pod is not null or gpu_hours <> 0 or gpu_cost <> 0)
