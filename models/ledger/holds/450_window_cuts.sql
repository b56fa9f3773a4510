-- One row per window and life or hold that cuts it into segments. `source` is the input that can move it, if it is
-- neither the bill nor a loaded hold.
-- view
select workload_window, pod, 'life' as kind, life_start as start, life_end as "end", 'lives' as source from billed
union all
select b.workload_window, b.pod, h.kind, greatest(h.start, b.window_start), least(h."end", b.window_end),
    case when h.load_id is null then if(starts_with(h.hold_id, 'start/'), 'lives', 'metrics') end
from billed as b
join hold_pieces as h on h.day = b.day and h.pod = b.pod and h.found_cluster = b.cluster and h.found_namespace = b.namespace
    and h.start < b.window_end and h."end" > b.window_start
