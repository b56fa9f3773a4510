-- One row per hold and window, clipped to the pod's billed life. A follower's falls on its leads.
-- Session holds need to know the busy time.
-- needs: holds
select e.pod_window, h.hold, h.hold_id, h.kind, h.team, h.service, h.session_id, h.caused_by,
    greatest(h.start, e.life_start) as start, least(h."end", e.life_end) as "end",
    case h.kind
        when 'session' then 'session_hold'
        when 'load' then 'cold_start'
        when 'prewarm' then 'prewarm'
        else 'preemption'
    end as state
from hold_pieces as h
join own_evidence as p on p.day = h.day and p.pod = h.pod and p.cluster = h.found_cluster
    and p.namespace = h.found_namespace and h.start < p.window_end and h."end" > p.window_start
left join followers as f on f.pod_window = p.pod_window and f.is_in_replica
left join leaderless_replicas as u on u.pod_window = p.pod_window
join evidence as e on e.hold_group = coalesce(f.lead_window, u.hold_group, p.pod_window)
    and h.start < e.life_end and h."end" > e.life_start
where e.role = 'pod' and h.start < h."end" and (h.kind <> 'session' or e.evidence in ('requests', 'metrics'))
