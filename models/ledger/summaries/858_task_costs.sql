-- One row a request that names a task, in each window, with its first payer and the working cost that it took.
-- publish: by day, visible to admins
with by_sweep as (
    select e.day, e.cluster, e.workload, e.owner, e.service as own_service, w.team, w.service, w.task_id, w.task_request_at,
        e.replica_cost * (w.served / 1000 / micros(e.life_start, e.life_end)) as cost
    from swept as w
    join segments as s using (segment)
    join evidence as e using (pod_window)
    where w.task_id is not null and e.workload_window not in (select workload_window from user_weights)
),
working as (
    select hash(workload, window_start) as workload_window, day, cluster, workload,
        min(lead_owner) as owner, sum(cost) as cost
    from watched_claims
    where state in ('serving', 'active')
    group by all
),
by_weight as (
    select c.day, c.cluster, c.workload, c.owner, own.service as own_service, u.team, u.service, u.task_id, u.task_request_at,
        c.cost * (u.weight / u.total) as cost
    from user_weights as u
    join working as c using (workload_window)
    join (select workload_window, min(service) as service from evidence group by all) as own using (workload_window)
    where u.task_id is not null
)
select day, cluster, workload, payer_of(team, service, owner) as team,
    coalesce(service_of(service), own_service) as service, task_id, task_request_at as started_at, cost
from (from by_sweep union all by name from by_weight)
