-- Spark's results as rows of raw.sweeps, for the windows of the days asked for.
with parts as (
    select 'window' as part, * exclude (workload, window_start, window_end)
    from windows left join window_records using (workload_window)
    union all by name select 'traffic' as part, * exclude (call, is_from_team, is_sampled, has_input, has_output, completed) from traffic
    union all by name select 'named' as part, * from named
    union all by name select 'arrival' as part, * exclude (is_from_team) from arrivals
    union all by name select 'latency' as part, * from window_latencies
    union all by name select 'share' as part, * exclude (segment, call) from sweep join places using (segment)
)
select p.* exclude (workload_window), w.workload, w.window_start, w.window_end
from parts as p
join windows as w using (workload_window)
union all by name
select 'unmatched' as part, * exclude (day, name, records, day_start, day_end),
    name as workload, records as requests, day_start as window_start, day_end as window_end
from lost_requests
join days using (day)
