-- One row per pod and window that follows no other. The `replica_` columns take in the pods of its replica that follow it.
select b.*, money(b.cost + coalesce(c.cost, 0)) as replica_cost, money(b.gpu_hours + coalesce(c.gpu_hours, 0)) as replica_gpu_hours
from billed as b
anti join followers using (pod_window)
left join (select lead_window as pod_window, sum(cost) as cost, sum(gpu_hours) as gpu_hours from followers group by all) as c
    using (pod_window)
where b.day between $first_day and $last_day
