-- One row per span watched by metrics and time between two samples in which the pod had work: its gauge read busy, or a
-- token counter moved.
-- needs: gauge_spans
with intervals as (
    select pod_window, start, "end" from gauge_spans where busy > 0 or unknown > 0
    union all
    select pod_window, start, "end" from token_moves
)
select w.day, w.workload, w.span, greatest(i.start, w.life_start) as start, least(i."end", w.life_end) as "end"
from intervals as i
join watched_windows as w using (pod_window)
where w.is_watched and w.from_metrics and i.start < w.life_end and i."end" > w.life_start
