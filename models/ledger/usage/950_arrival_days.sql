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
runs as (
    select day, workload, count(*) as length
    from (
        select day, workload, minute - row_number() over (partition by day, workload order by minute) as run
        from minutes
        where 2 * waited > timed
    )
    group by day, workload, run
),
queues as (
    select day, workload, count(*) filter (where length < 5) as brief_queues,
        count(*) filter (where length >= 5) as persistent_queues
    from runs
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
