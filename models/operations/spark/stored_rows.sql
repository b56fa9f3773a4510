-- Spark's results as rows of raw.sweeps, for the windows of the days asked for.
with parts as (
    select 'window' as part, w.workload_window, w.inputs, r.* exclude (workload_window, has_ttft, has_queue)
    from windows as w left join serving_records as r using (workload_window)
    union all by name select 'traffic' as part, * from recorded_traffic
    union all by name select 'named' as part, * from named
    union all by name select 'arrival' as part, * from arrivals
    union all by name
    select 'share' as part, s.workload_window, s.pod, s.start, t.team, t.service, t.in_own_session, t.served, t.busy
    from sweep as t join places as s using (segment)
)
select p.* exclude (workload_window), w.workload, w.window_start, w.window_end
from parts as p
join windows as w using (workload_window)
