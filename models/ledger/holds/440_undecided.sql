-- One row per pre-warm with no result, pod that can claim it, and window of that pod's that it touches, if any.
-- needs: prewarm_pods
select distinct h.hold, claimed.pod, h.start, h."end", h.session_id, b.workload_window, b.pod_window, b.workload,
    coalesce(h.cluster, b.cluster) as cluster, coalesce(h.namespace, b.namespace) as namespace
from holds as h
join prewarm_pods as claimed using (hold)
left join billed as b on b.pod = claimed.pod and b.window_start <= h."end" and b.window_end > h.start
    and coalesce(h.cluster = b.cluster, true) and coalesce(h.namespace = b.namespace, true)
where h.result is null
