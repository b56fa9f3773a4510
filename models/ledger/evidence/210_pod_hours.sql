-- One row a pod's window and hour in or just after it, so that a sample finds its window by equality.
-- needs: metric_origins
select pod_window, hash(day, cluster, namespace, pod) as pod_day, window_start, window_end, life_start, life_end,
    unnest(range(hour_of(window_start), hour_of(window_end + interval 5 minute) + 1)) as hour
from billed
where role = 'pod' and hash(day, cluster, namespace, pod) in (select pod_day from metric_origins)
