-- One row per pre-warm and pod on which a request can claim it: its own, or a follower's leads.
-- needs: holds
select distinct h.hold, coalesce(l.pod, h.pod) as pod
from hold_pieces as h
left join replica_pods as own on own.day = h.day and own.workload = h.found_workload and own.pod = h.pod and not own.is_lead
left join replica_pods as l on l.day = own.day and l.workload = own.workload and l.replica = own.replica and l.is_lead
where h.kind = 'prewarm'
