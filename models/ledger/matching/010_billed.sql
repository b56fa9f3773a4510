-- One row per watched pod and window, for the days being built and the time that reaches into them.
-- Prices and owners are left out, so that no change of theirs needs the requests again.
select day, window_start, window_end, cluster, namespace, workload, pod, role, life_start, life_end, load_id,
    name_from, name_until,
    gpus, gpu_hours, gpu_usage, replica, is_leader, has_spares, duty, is_prefill, is_helper,
    gpu_hours <> 0 or gpu_cost <> 0 as has_gpu, hash(workload, window_start) as workload_window,
    pod_window_id(cluster, namespace, workload, life_name(pod, name_from), window_start, gpu_hours <> 0 or gpu_cost <> 0) as pod_window
from published_pod_windows
where day between $first_read_day and $last_read_day and window_start <= $end and window_end > $start
    and (role = 'podless' or (role = 'pod' and workload in (from watched)))
