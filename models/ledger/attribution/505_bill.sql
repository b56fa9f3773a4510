-- One row per pod and window, for the days being built and the time that reaches into them.
-- view
select *, role = 'podless' or (role = 'pod' and workload in (from watched)) as is_watched
from published_pod_windows
where day between $first_read_day and $last_read_day and window_start <= $end and window_end > $start
