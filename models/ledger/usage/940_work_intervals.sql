-- One row a window watched by metrics and time between two samples in which the pod had work: its gauge read busy, or a
-- token counter moved.
-- needs: gauge_spans
with moves as (
    select pod_day, lag(time) over in_order as start, time as "end"
    from samples
    where signal in ('input_tokens', 'output_tokens')
    window in_order as (partition by pod_day, rank, series order by time)
    qualify value <> lag(value) over in_order
),
intervals as (
    select pod_window, start, "end" from gauge_spans where busy > 0 or unknown > 0
    union all
    select w.pod_window, m.start, m."end" from moves as m join pod_hours as w on w.pod_day = m.pod_day and w.hour = hour_of(m."end")
)
select w.day, w.workload, w.span, greatest(i.start, w.life_start) as start, least(i."end", w.life_end) as "end"
from intervals as i
join watched_windows as w using (pod_window)
where w.is_watched and w.from_metrics and i.start < w.life_end and i."end" > w.life_start
