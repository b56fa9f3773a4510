-- One row a span and length of gap before a request, rounded up to a second (a tenth, under 10 s), so
-- that a time-out in those steps sorts every gap exactly. Length 0 has the span's totals.
-- With starts and ends sorted apart, the pod is free from each end to the next start, if that is later.
-- Metrics place work only between two samples, so a gap may be up to `margin_micros` longer. It is sorted as if it were.
-- publish: by month, visible to admins
-- needs: request_windows, work_intervals
with counted as (
    select span, sum(finished_requests)::bigint as requests from watched_windows join pod_telemetry using (pod_window) group by span
),
spans as materialized (
    select w.day, w.workload, w.span,
        list_sort(list(epoch_us(greatest(r.start, w.life_start)))) as starts,
        list_sort(list(epoch_us(least(r."end", w.life_end)))) as ends,
        sum((r.start = r.started_at)::integer)::bigint as requests, 0::bigint as margin_micros
    from request_windows as r
    join watched_windows as w using (pod_window)
    where w.is_watched and not w.from_metrics and r.start < w.life_end and r."end" >= w.life_start
    group by w.day, w.workload, w.span
    union all
    select day, workload, span, list_sort(list(epoch_us(start))), list_sort(list(epoch_us("end"))), any_value(requests),
        2 * max(micros(start, "end"))
    from work_intervals
    left join counted using (span)
    group by day, workload, span
)
select day, workload, span, 0::bigint as tenths, 0::bigint as gap_micros, requests, margin_micros,
    (list_sum(ends) - list_sum(starts))::bigint as request_micros, starts[1] as first_at, ends[-1] as last_at
from spans
union all by name
select day, workload, span,
    case when longest <= 10000000 then (longest + 99999) // 100000 else (longest + 999999) // 1000000 * 10 end as tenths,
    count(*) as gaps, sum(gap)::bigint as gap_micros
from (
    select *, gap + margin_micros as longest
    from (select day, workload, span, margin_micros, unnest(starts[2:]) - unnest(ends) as gap from spans)
)
where gap > 0
group by all
