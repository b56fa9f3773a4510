-- What the requests of each reusable window came to. `part` says which step a row is from, as in `raw.sweeps`.
-- publish: by day, visible to admins
-- view
-- needs: reusable_windows
select w.day, p.*
from (
    select 'digest' as part, * exclude (day) from reusable_windows
    union all by name select 'traffic' as part, * from traffic
    union all by name select 'window' as part, * from window_records
    union all by name select 'latency' as part, * from window_latencies
    union all by name select 'minute' as part, * from window_minutes
    union all by name select 'pod' as part, * from pod_requests
    union all by name select 'share' as part, * from sweep
) as p
join reusable_windows as w using (workload_window)
