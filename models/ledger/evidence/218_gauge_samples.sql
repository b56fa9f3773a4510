-- One row a pod's day and time at which its running-requests gauge was sampled, with the times of its neighbours.
-- Each series is an engine, and `busy` the share of them with a request. Of two names for the gauge, one is read.
with gauge as (
    from samples
    where signal = 'running' and value >= 0
    qualify dense_rank() over (partition by pod_day, hour_of(time) order by rank, series = 0) = 1
)
select pod_day, time, count(*) filter (where value > 0) / count(*) as busy,
    lag(time) over in_order as before, lead(time) over in_order as after
from gauge
group by pod_day, time
window in_order as (partition by pod_day order by time)
