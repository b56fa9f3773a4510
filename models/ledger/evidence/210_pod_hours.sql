-- One row per pod window and hour in or just after it, so that a sample finds its window by equality.
-- Two lives of one name each have their own part of the window.
-- needs: metric_origins
select pod_window, hash(day, cluster, namespace, pod) as pod_day,
    coalesce(name_from, window_start) as window_start, coalesce(name_until, window_end) as window_end, life_start, life_end,
    unnest(range(hour_of(billed.window_start), hour_of(billed.window_end + interval 5 minute) + 1)) as hour
from billed
where role = 'pod' and hash(day, cluster, namespace, pod) in (select pod_day from metric_origins)
