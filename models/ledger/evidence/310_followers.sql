-- One row per follower window and lead: a lead of its replica, or of the workload that it routes to.
-- needs: replica_pods, routers
with candidates as not materialized (from own_evidence anti join routers using (day, workload) where role = 'pod'),
members as (from candidates semi join replica_pods using (day, workload, pod) anti join leaderless_replicas using (pod_window)),
in_replicas as materialized (
    select f.pod_window, l.pod_window as lead_window, 1 / count(*) over (partition by f.pod_window) as part
    from members as f
    join candidates as l on l.workload_window = f.workload_window and l.replica = f.replica and l.is_lead
    where not f.is_lead and (not f.may_be_spare or f.activity > 0)
)
select *, true as is_in_replica from in_replicas
union
select f.pod_window, coalesce(i.lead_window, l.pod_window), null, false
from routers as r
join own_evidence as f on f.day = r.day and f.workload = r.workload and f.role = 'pod'
join candidates as l on l.day = r.day and l.workload = r.lead_workload
    and l.window_start < f.window_end and l.window_end > f.window_start
left join in_replicas as i on i.pod_window = l.pod_window
