-- One row a pod and window, for the days being built and the time that reaches into them.
select row_number() over () as pod_window, hash(workload, window_start) as workload_window, *
from published_pod_windows
where day between $first_read_day and $last_read_day and window_start <= $end and window_end > $start
