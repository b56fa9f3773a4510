-- One row a pod's window in a bill with short hours: its life with the minutes that OpenCost lost at the window's edge.
-- needs: published_short_hours
select b.pod_window,
    case when micros(b.window_start, b.life_start) <= lost then b.window_start else b.life_start end as whole_start,
    case when micros(b.life_end, b.window_end) <= lost then b.window_end else b.life_end end as whole_end,
    micros(whole_start, whole_end) / nullif(micros(b.life_start, b.life_end), 0) as stretch
from (
    select day, cluster, (max(short_seconds) + 1) * 1000000 as lost
    from published_short_hours
    where day between $first_read_day and $last_read_day
    group by all
)
join billed as b using (day, cluster)
where b.life_start is not null
