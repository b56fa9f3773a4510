-- One row a span and length of gap before a request, rounded up to a second (a tenth, under 10 s), so
-- that a time-out in those steps sorts every gap exactly. Length 0 has the requests that ended no gap.
with busy as (
    select w.span, epoch_us(greatest(r.start, w.life_start)) as first_at, epoch_us(least(r."end", w.life_end)) as last_at,
        r.start = r.started_at as is_arrival
    from request_windows as r
    join watched_windows as w using (pod_window)
    where w.is_watched and r.start < w.life_end and r."end" >= w.life_start
),
gaps as (
    select *, greatest(first_at - max(last_at) over earlier, 0) as gap
    from busy
    window earlier as (partition by span order by first_at, last_at rows between unbounded preceding and 1 preceding)
)
select span,
    case when gap <= 10000000 then (gap + 99999) // 100000 else (gap + 999999) // 1000000 * 10 end as tenths,
    count(*) as gaps, sum(gap)::bigint as gap_micros,
    sum(is_arrival::integer)::bigint as requests, sum(last_at - first_at)::bigint as request_micros,
    min(first_at) as first_at, max(last_at) as last_at
from gaps
group by all
