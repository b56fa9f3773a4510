-- One row a pre-warm with no result and window of its pod's workload that it touches.
select h.hold, b.workload_window, b.pod_window, b.cluster, b.namespace, b.pod, h.start, h."end", h.session_id
from holds as h
join prewarm_homes as home using (hold)
join prewarm_pods as claimed using (hold)
join billed as b on b.workload = home.workload and b.pod = claimed.pod and b.window_start <= h."end" and b.window_end > h.start
where h.result is null
