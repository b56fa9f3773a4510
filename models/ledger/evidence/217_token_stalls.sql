-- One row per pod day, token counter, stretch in which that counter stood still, and hour of the period.
-- `counters` is how many the pod has in that hour: it made no token only while all of them stood still.
-- needs: samples
with steps as materialized (
    select pod_day, signal, hash(rank, series) as counter, time, lag(time) over in_order as before,
        coalesce(value = lag(value) over in_order and micros(before, time) <= 1200e6, false) as is_flat
    from samples
    where signal in ('input_tokens', 'output_tokens')
    window in_order as (partition by pod_day, rank, series order by time)
),
flat as (select {pod_day: pod_day, counter: counter} as key, before as start, time as "end" from steps where is_flat),
hours as (
    select pod_day, hour_of(time - interval 1 microsecond) as hour, count(distinct counter) as counters
    from steps
    group by all
    having bool_or(signal = 'output_tokens')
)
from (
    select key.pod_day, start, "end", unnest(range(hour_of(start), hour_of("end" - interval 1 microsecond) + 1)) as hour
    from joined_spans('flat')
)
join hours using (pod_day, hour)
