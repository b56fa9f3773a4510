-- One row per day and request that is in flight on it and lasts over a day, with the cost of the windows that it spans.
-- publish: by month, visible to admins
-- needs: published_usage_long_requests
select * exclude (pod_windows),
    (select money(sum(replica_cost)) from priced where list_contains(pod_windows, pod_window)) as cost
from published_usage_long_requests
where day between $first_day and $last_day
