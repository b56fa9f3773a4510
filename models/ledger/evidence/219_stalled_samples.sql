-- One row per pod day and time at which its gauges showed requests, though it had made no token since the sample before.
-- Some engines count tokens only when a request ends, so that alone proves nothing.
-- `is_hung`: this went on for a quarter of an hour with a queue. `is_stuck`: it went on for that long with no GPU
-- reading. `is_gpu_idle`: it went on for five minutes while the GPU was under 20% active.
-- needs: token_stalls
with queued as (
    select distinct pod_day, time, true as has_queue
    from samples
    where signal = 'waiting' and value > 0 and pod_day in (select pod_day from token_stalls)
),
stalled as (
    select s.pod_day, s.time, s.before, q.has_queue
    from gauge_samples as s
    left join queued as q using (pod_day, time)
    join token_stalls as t on t.pod_day = s.pod_day and t.hour = hour_of(s.time - interval 1 microsecond)
        and t.start <= s.before and t."end" >= s.time
    where (s.busy > 0 or q.has_queue) and not s.is_bound and not s.is_asleep and micros(s.before, s.time) <= 300e6
    group by all
    having count(*) = max(t.counters)
),
keyed as (select *, pod_day as key, before as start, time as "end" from stalled)
select r.pod_day, time,
    coalesce(has_queue and sum(micros(before, time)) filter (where has_queue) over whole >= 900e6, false) as is_hung,
    g.activity is null and sum(micros(before, time)) over whole >= 900e6 as is_stuck,
    coalesce(avg(g.activity) over whole < 0.2 and sum(micros(before, time)) over whole >= 300e6, false) as is_gpu_idle
from with_runs('keyed') as r
left join gpu_slots as g on g.pod_day = r.pod_day and g.slot = (epoch_us(time) - 1) // 300000000
window whole as (partition by r.pod_day, run)
