-- One row per day and workload with request records: its busiest minute, and its queues. A queue is a run of
-- minutes in which most requests waited over a second; it is persistent from five minutes on.
-- publish: by month, visible to admins
-- needs: window_minutes, spark_windows
with minutes as materialized (
    select day, workload, minute, sum(requests) as requests, sum(timed) as timed, sum(waited) as waited
    from window_minutes
    join (select distinct workload_window, day, workload from evidence) using (workload_window)
    group by all
),
slow as (select {day: day, workload: workload} as key, minute as start, minute + 1 as "end" from minutes where 2 * waited > timed),
queues as (
    select key.day, key.workload, count(*) filter (where "end" - start < 5) as brief_queues,
        count(*) filter (where "end" - start >= 5) as persistent_queues
    from joined_spans('slow')
    group by all
),
peaks as (
    select day, workload, sum(requests)::bigint as requests, sum(timed)::bigint as timed_requests,
        max(requests)::bigint as busiest_minute
    from minutes
    group by all
),
-- Spark brings no arrivals, so such a day's peak is not known.
swept_days as (select distinct day, workload, true as is_swept from evidence semi join spark_windows using (workload_window))
from peaks
left join queues using (day, workload)
full join swept_days using (day, workload)
