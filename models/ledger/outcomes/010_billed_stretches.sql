-- One row per stretch of an hour in which no day or billed window begins or ends, with the clusters billed in it.
with windows as (
    from published_billed_windows where day between $first_day and $last_day
    union all
    select day, workload, start, "end"
    from published_coverage
    where is_api(workload) and day between $first_day and $last_day
),
cuts as (
    select day_start as start from days
    union select unnest(range(date_trunc('hour', $start), $end, interval 1 hour))
    union select unnest([window_start, window_end]) from windows
)
select c.start, lead(c.start, 1, $end) over (order by c.start) as "end", hour_of(c.start) as hour, d.day, d.day_start,
    coalesce(list_sort(list(distinct w.cluster) filter (where w.cluster is not null)), []) as billed_in
from cuts as c
join days as d on c.start >= d.day_start and c.start < d.day_end
left join windows as w on w.day = d.day and c.start >= w.window_start and c.start < w.window_end
where d.day between $first_day and $last_day
group by c.start, d.day, d.day_start
