-- One row a watched pod and window.
select row_number() over () as pod_window, hash(workload, window_start) as workload_window, * exclude (is_watched)
from bill
where is_watched
