-- One row per segment and hold that is open all through it.
-- needs: hold_windows
select s.segment, h.* exclude (start, "end")
from segments as s
join hold_windows as h on h.pod_window = s.pod_window and h.start <= s.start and h."end" >= s."end"
