-- One row per day and pre-warm or preemption, whose state or payer depends on the owners.
-- `pods` can claim a pre-warm, and `billed_micros` is its time within the pod's billed life.
-- publish: by month, visible to admins
-- needs: holds
with windows as (
    select h.hold, e.day, e.window_start, max(micros(h.start, h."end")) as micros
    from hold_windows as h join evidence as e using (pod_window)
    where h.kind = 'prewarm'
    group by all
)
select day, hold, hold_id, kind, derived, cluster, namespace, pod, workload as named_workload, found_workload as workload,
    fits, start, "end", piece_start, piece_end, team, service, session_id, caused_by, result, gpus, pods, billed_micros
from hold_pieces
left join (select hold, list_sort(list(pod)) as pods from prewarm_pods group by all) using (hold)
left join (select hold, day, sum(micros)::bigint as billed_micros from windows group by all) using (hold, day)
where kind in ('prewarm', 'preemption')
