-- One row per allocation in force: a container in a window, as OpenCost reported it.
-- view
select a.*
from raw.allocations as a
semi join current_windows($start, $end) as w
    on w.load_id = a.load_id and w.cluster = a.cluster and w.window_start = a.window_start
    and w.namespace is not distinct from a.namespace
where a.window_start < $last_day_end and a.window_end > $first_day_start
