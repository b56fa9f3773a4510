-- One row a follower's window and lead, with that lead's `part` of the leads' summed cost.
-- `follows` names the leads of a replica, or the workload that a router serves.
with candidates as not materialized (from own_evidence anti join routers using (day, workload) where role = 'pod'),
members as (from candidates semi join replica_pods using (day, workload, pod) anti join unled_replicas using (pod_window)),
in_replicas as materialized (
    select f.pod_window, l.pod_window as lead_window, some_of(list(l.pod) over same) as follows,
        coalesce(greatest(l.cost, 0) / nullif(sum(greatest(l.cost, 0)) over same, 0), 1 / count(*) over same) as part
    from members as f
    join candidates as l on l.workload_window = f.workload_window and l.replica = f.replica and l.is_lead
    where not f.is_lead and (not f.may_be_spare or f.activity > 0)
    window same as (partition by f.pod_window)
),
served as (
    select f.pod_window, coalesce(i.lead_window, l.pod_window) as lead_window, l.workload as follows,
        sum(money(greatest(l.cost, 0) * coalesce(i.part, 1))) as cost
    from routers as r
    join own_evidence as f on f.day = r.day and f.workload = r.workload and f.role = 'pod'
    join candidates as l on l.day = r.day and l.workload = r.lead_workload
        and l.window_start < f.window_end and l.window_end > f.window_start
    left join in_replicas as i on i.pod_window = l.pod_window
    group by all
)
select *, true as is_in_replica from in_replicas
union all
select pod_window, lead_window, follows, coalesce(cost / nullif(sum(cost) over same, 0), 1 / count(*) over same), false
from served
window same as (partition by pod_window)
