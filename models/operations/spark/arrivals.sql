-- Runs on Spark. The first request of each kind that could make a pre-warm a hit.
with arrived as (
    select u.hold, u.workload_window, u.pod, true as found_pod, r.team, r.service, r.start,
        case when r.session_id = u.session_id then r.session_id end as session_id
    from requests as r
    join undecided as u on u.pod = r.pod and r.start between u.start and u."end"
        and coalesce(r.cluster, u.cluster) = u.cluster and coalesce(r.namespace, u.namespace) = u.namespace
    union all
    select u.hold, u.workload_window, u.pod, r.found_pod, r.team, r.service, r.started_at,
        case when r.session_id = u.session_id then r.session_id end
    from request_windows as r
    join undecided as u on u.workload_window = r.workload_window and r.started_at between u.start and u."end"
    where not r.names_pod and r.start = r.started_at and (r.pod_window = u.pod_window or not r.found_pod)
)
select workload_window, pod, found_pod, team, service, session_id, min(start) as start
from arrived
group by hold, workload_window, pod, found_pod, team, service, session_id
