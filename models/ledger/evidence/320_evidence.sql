-- One row per pod and window that follows no other. The `replica_` columns take in the pods of its replica that follow it.
with carried as (
    select f.lead_window as pod_window, sum(money(p.gpu_hours * f.part)) as gpu_hours,
        sum(money(p.gpu_hours * p.activity)) / nullif(sum(p.gpu_hours) filter (where p.activity is not null), 0) as activity
    from followers as f
    join own_evidence as p using (pod_window)
    where f.is_in_replica
    group by all
)
select e.*, coalesce(u.hold_group, e.pod_window) as hold_group,
    money(e.gpu_hours + coalesce(c.gpu_hours, 0)) as replica_gpu_hours,
    coalesce(
        (e.activity * e.gpu_hours + c.activity * c.gpu_hours) / nullif(replica_gpu_hours, 0), e.activity, c.activity
    ) as replica_activity
from own_evidence as e
anti join followers using (pod_window)
left join carried as c using (pod_window)
left join leaderless_replicas as u using (pod_window)
