-- One row per hold and day, for holds that found their pod.
-- publish: by month, visible by workload
-- needs: holds
select day, found_cluster as cluster, found_workload as workload, pod, hold_id, kind, start, "end",
    piece_start = start as starts_here, derived
from hold_pieces
where fits = 1
