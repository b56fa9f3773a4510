-- One row per day and cluster in which time changed the bill, or a gap was left out of it.
-- needs: timed_idle, irregular_windows
with changes as (
    select cluster, window_start, window_end, change from timed_idle
    union all
    select cluster, window_start, window_end, money(-sum(total_cost))
    from listed_rows
    semi join (from irregular_windows where is_gap) using (cluster, window_start, window_end)
    group by all
)
select d.day, c.cluster, sum(part(
    c.change, micros(c.window_start, least(c.window_end, d.day_end)),
    micros(greatest(c.window_start, d.day_start), least(c.window_end, d.day_end)), micros(c.window_start, c.window_end)
)) as change
from changes as c
join days as d on c.window_start < d.day_end and c.window_end > d.day_start
where d.day between $first_day and $last_day and c.change <> 0
group by all
