-- Runs on Spark. The first request of each kind that could make a pre-warm a hit.
select u.workload_window, u.pod, r.found_pod, r.team, r.service,
    case when r.session_id = u.session_id then r.session_id end as session_id,
    min(r.started_at) as start
from request_windows as r
join undecided as u on u.workload_window = r.workload_window and r.started_at between u.start and u."end"
where r.start = r.started_at and (r.pod_window = u.pod_window or not r.found_pod)
group by u.hold, u.workload_window, u.pod, r.found_pod, r.team, r.service,
    case when r.session_id = u.session_id then r.session_id end
