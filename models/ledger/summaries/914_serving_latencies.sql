-- One row a day, workload, measure (`ttft` or `queue`) and bin of requests. Bins add up over any period.
-- A bin of records is 4% wide and keeps its lowest and highest value; one of the engine's is its bucket.
-- `on_target` requests met their service's `ttft_ms`; a bucket that the target cuts is `maybe_on_target`.
-- publish: by month, visible by workload
with targets as (select service_key, ttft_ms as target_ms from service_settings where ttft_ms is not null),
wanted as (
    select s.workload_window, s.day, s.cluster, s.workload, s.service, m.measure
    from serving_sources as s
    cross join (values ('ttft'), ('queue')) as m (measure)
    anti join engine_latencies as e on e.workload_window = s.workload_window and e.measure = m.measure
    where case m.measure when 'ttft' then s.has_ttft else s.has_queue end
),
named_services as (select service, service_of(service) as service_key from (select distinct service from traffic)),
records as (
    select w.day, w.cluster, w.workload, w.measure, coalesce(n.service_key, w.service) as service_key,
        case w.measure when 'ttft' then r.ttft_ms else r.queue_ms end as ms
    from request_windows as r
    join wanted as w using (workload_window)
    left join named_services as n on n.service = r.service
    where r.is_certain and r.is_sole and not r.is_repeat and r.start = r.started_at and ms is not null
)
select day, cluster, workload, measure, true as is_exact,
    latency_bin(ms) as bin,
    min(ms) as low_ms, max(ms) as high_ms, count(*) as requests,
    count(target_ms) as with_target, count(*) filter (where ms <= target_ms) as on_target, 0 as maybe_on_target
from records as r
left join targets as t on t.service_key = r.service_key
group by all
union all
select day, cluster, workload, measure, false, null, low_ms, high_ms, sum(requests)::bigint,
    coalesce(sum(requests) filter (where target_ms is not null), 0)::bigint,
    coalesce(sum(requests) filter (where high_ms <= target_ms + 1e-6), 0)::bigint,
    coalesce(sum(requests) filter (where low_ms < target_ms - 1e-6 and high_ms > target_ms + 1e-6), 0)::bigint
from engine_latencies as e
left join targets as t on t.service_key = e.service
group by all
union all
from swept_latencies
