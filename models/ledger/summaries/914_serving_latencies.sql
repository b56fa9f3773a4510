-- One row per day, workload, measure (`ttft` or `queue`) and bin of requests. Bins add up over any period.
-- A bin of records is 4% wide and keeps its lowest and highest value; one of the engine's is its bucket.
-- `on_target` requests met their service's `ttft_ms`; a bucket that the target cuts is `maybe_on_target`.
-- publish: by month, visible by workload
-- needs: published_usage_latencies
with bins as (
    select l.*, t.ttft_ms as target_ms, if(l.is_exact, 0, 1e-6) as slack
    from published_usage_latencies as l
    left join (select day, workload, pod, min(service) as service from priced group by all) as p
        on p.day = l.day and p.workload = l.workload and p.pod is not distinct from l.pod
    left join service_settings as t on t.service_key = coalesce(service_of(l.service), p.service)
    where l.day between $first_day and $last_day
)
select day, cluster, workload, measure, is_exact, bin, min(low_ms) as low_ms, max(high_ms) as high_ms,
    sum(bins.requests)::bigint as requests,
    sum(if(target_ms is null, 0, bins.requests))::bigint as with_target,
    sum(if(bins.high_ms <= target_ms + slack, bins.requests, 0))::bigint as on_target,
    sum(if(bins.low_ms <= target_ms - slack and bins.high_ms > target_ms + slack, bins.requests, 0))::bigint as maybe_on_target
from bins
group by day, cluster, workload, measure, is_exact, bin, if(is_exact, null, [bins.low_ms, bins.high_ms])
