-- One row per pod day and time at which its running-requests gauge was sampled, with the times of its neighbours.
-- `busy` is the share of its waking engines with a request, since one that sleeps leaves its GPUs to the others.
-- Of two names for the gauge, one is read.
-- `is_bound`: it has no such gauge in that hour, and a counter of busy time stands in.
-- needs: samples
with gauge as (
    from samples
    where signal = 'running' and value >= 0
    qualify dense_rank() over (partition by pod_day, hour_of(time) order by rank, engine = 0) = 1
),
engines as materialized (
    select pod_day, time, count(*) as engines, count(*) filter (where is_busy) as busy_engines
    from (select pod_day, time, max(value) > 0 as is_busy from gauge group by pod_day, time, engine)
    group by pod_day, time
),
sleeping as (
    select e.pod_day, e.time, count(*) as sleepers
    from engines as e
    join sleeps as s on s.pod_day = e.pod_day and s.hour = hour_of(e.time) and e.time > s.start and e.time <= s."end"
    group by all
),
sampled as materialized (
    select pod_day, time, coalesce(sleepers >= engines, false) as is_asleep,
        if(is_asleep, 0, least(busy_engines / (engines - coalesce(sleepers, 0)), 1)) as busy
    from engines
    left join sleeping using (pod_day, time)
),
readings as (
    select *, false as is_bound from sampled
    union all
    select pod_day, time, false, busy, false from unused_samples anti join sampled using (pod_day, time)
    union all
    select b.pod_day, b.time, false, b.busy, true
    from bounded_samples as b
    anti join sampled as s on s.pod_day = b.pod_day and hour_of(s.time) = hour_of(b.time)
)
select *, lag(time) over in_order as before, lead(time) over in_order as after
from readings
window in_order as (partition by pod_day order by time)
