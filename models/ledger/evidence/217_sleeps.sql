-- One row per pod day, engine, stretch in which it said that it slept, and hour of the period.
-- needs: samples
with steps as (
    select {pod_day: pod_day, series: series} as key, lag(time) over in_order as start, time as "end"
    from samples
    where signal = 'awake'
    window in_order as (partition by pod_day, series order by time)
    qualify value = 0 and micros(start, time) <= 300e6
)
select key.pod_day, key.series, start, "end", unnest(range(hour_of(start), hour_of("end") + 1)) as hour
from joined_spans('steps')
