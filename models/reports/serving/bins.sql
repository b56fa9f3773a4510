-- One row per workload, measure and kind of bin, with the period's bins in order.
with bins as (
    select workload, measure, is_exact, min(low_ms) as low_ms, max(high_ms) as high_ms,
        sum(requests)::bigint as requests, sum(with_target) as with_target, sum(on_target) as on_target,
        sum(maybe_on_target) as maybe_on_target
    from serving_latencies
    where in_period(day) and picked('clusters', cluster)
    group by workload, measure, is_exact, bin, case when not is_exact then hash(low_ms, high_ms) end
)
select workload, measure, is_exact, list([low_ms, high_ms, requests] order by low_ms, high_ms) as bins,
    sum(with_target)::bigint as with_target, sum(on_target)::bigint as on_target,
    sum(maybe_on_target)::bigint as maybe_on_target
from bins
group by all
