-- A long window is replaced whole by a load that overlaps any part of it.
select least(min(window_start), $start) as start, greatest(max(window_end), $end) as "end"
from raw.allocations
where window_start < $end and window_end > $start
