-- One row per span and length of gap before a request, rounded up to a second (a tenth, under 10 s), so
-- that a time-out in those steps sorts every gap exactly. Length 0 has the span's totals.
-- Metrics place work only between two samples, so a gap may be up to `margin_micros` longer. It is sorted as if it were.
-- publish: by day, visible to admins
-- needs: pod_requests, work_intervals
with counted as (
    select span, sum(finished_requests)::bigint as requests from watched_windows join pod_telemetry using (pod_window) group by span
),
spans as materialized (
    select day, workload, span, list_sort(list(first_at)) as starts, list_sort(list(last_at)) as ends, flatten(list(gaps)) as gaps,
        sum(requests)::bigint as requests, sum(micros_in_flight)::bigint as request_micros, 0::bigint as margin_micros
    from pod_requests
    join watched_windows using (pod_window)
    where is_watched and not from_metrics and first_at is not null
    group by day, workload, span
    union all
    select day, workload, span, list_sort(list(epoch_us(start))), list_sort(list(epoch_us("end"))), [], any_value(requests),
        sum(micros(start, "end"))::bigint, 2 * max(micros(start, "end"))
    from work_intervals
    left join counted using (span)
    group by day, workload, span
)
select day, workload, span, 0::bigint as tenths, 0::bigint as gap_micros, requests, margin_micros,
    request_micros, starts[1] as first_at, ends[-1] as last_at
from spans
union all by name
select day, workload, span,
    case when longest <= 10000000 then (longest + 99999) // 100000 else (longest + 999999) // 1000000 * 10 end as tenths,
    count(*) as gaps, sum(gap)::bigint as gap_micros
from (
    select *, gap + margin_micros as longest
    from (select day, workload, span, margin_micros, unnest(gaps || gaps_between(starts, ends)) as gap from spans)
)
group by all
