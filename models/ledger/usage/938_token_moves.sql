-- One row per pod's window and time between two samples in which a token counter moved, clipped to the pod's life.
-- `rate` is in tokens a second. Of two names for a counter, one is read.
-- needs: samples
with counters as (
    from samples
    where signal in ('input_tokens', 'output_tokens') and value between 0 and 1e18
    qualify dense_rank() over (partition by pod_day, signal order by rank, series = 0) = 1
),
moves as (
    select pod_day, signal, time, lag(time) over in_order as before, lag(value) over in_order as value_before,
        if(value > value_before, value - value_before, value) * 1e6 / micros(before, time) as rate
    from counters
    window in_order as (partition by pod_day, signal, series order by time)
    qualify value <> value_before
)
select w.pod_window, m.signal, m.rate, greatest(m.before, w.life_start) as start, least(m.time, w.life_end) as "end"
from moves as m
join pod_hours as w on w.pod_day = m.pod_day and w.hour = hour_of(m.time)
where m.before < w.life_end and m.time > w.life_start
