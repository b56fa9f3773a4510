-- One row per container's first step in a window that starts late, if its pod ran to the end of the window before.
-- needs: irregular_windows
select r.* exclude (late_start, share) replace (
    r.window_start as start, r.start as "end",
    money(total_cost * share) as total_cost, money(gpu_cost * share) as gpu_cost, money(gpu_hours * share) as gpu_hours
)
from (
    select r.*, w.late_start, micros(r.window_start, r.start) / micros(r.start, r."end") as share
    from listed_rows as r
    join irregular_windows as w using (cluster, window_start, window_end)
    where r.namespace is distinct from '__idle__' and r.start > r.window_start and r.start <= w.late_start and r."end" > r.start
) as r
semi join (from raw.allocations where window_end between $start and $end and "end" >= window_end) as before
    on before.cluster = r.cluster and before.window_end = r.window_start
    and before.namespace is not distinct from r.namespace and before.pod is not distinct from r.pod
