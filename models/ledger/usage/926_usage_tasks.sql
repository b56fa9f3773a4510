-- One row per window and request that names a task or a step, or a customer's other requests. `share` is of the pod's window
-- where the requests were swept, and else of the working time of its workload's window.
-- publish: by day, visible to admins
-- view
-- needs: swept, user_weights
select e.day, e.pod_window, w.team, w.service, w.task_id, w.task_request_at as started_at, w.call, w.customer,
    w.served / 1000 / micros(e.life_start, e.life_end) as share
from swept as w
join evidence as e using (pod_window)
where (w.call is not null or coalesce(w.task_id, w.customer) is not null)
    and e.workload_window not in (select workload_window from user_weights)
union all by name
select day, workload_window, team, service, task_id, task_request_at as started_at, call, customer,
    recorded * (weight / total) as share
from user_weights
join (select distinct workload_window, day from evidence) using (workload_window)
where call is not null or coalesce(task_id, customer) is not null
