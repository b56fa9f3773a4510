-- One row for each of `usage_tasks`, with its first payer and the working cost and GPU-hours that it took.
-- publish: by day, visible to admins
-- needs: published_usage_tasks
with tasks as (from published_usage_tasks where day between $first_day and $last_day),
working as (
    select workload_window, min(cluster) as cluster, min(workload) as workload, min(lead_owner) as owner, sum(cost) as cost,
        sum(gpu_hours) as gpu_hours
    from watched_claims
    where state in ('serving', 'active')
    group by all
),
shared as (
    select t.*, e.cluster, e.workload, e.owner, e.service as own_service, e.replica_cost as cost, e.replica_gpu_hours as gpu_hours
    from tasks as t
    join priced as e using (pod_window)
    union all
    select t.*, w.cluster, w.workload, w.owner, own.service, w.cost, w.gpu_hours
    from tasks as t
    join working as w using (workload_window)
    join (select workload_window, min(service) as service from priced group by all) as own using (workload_window)
)
select day, cluster, workload, payer_of(team, service, owner) as team,
    coalesce(service_of(service), own_service) as service, task_id, started_at, call, customer,
    cost * share as cost, gpu_hours * share as gpu_hours
from shared
