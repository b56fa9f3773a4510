-- The days being built that the next hour is likely to build again: the last one billed, and the one before.
-- needs: target_windows
select distinct day
from billed
semi join target_windows using (workload_window)
where day between $first_day and $last_day and day >= (select max(day) - 1 from history_billed_windows)
