-- One row a day, workload, measure (`ttft` or `queue`), service and bin of requests. A bin of records is cut at each
-- latency target in it. Where the records name no service, that of `pod` stands in.
-- publish: by month, visible to admins
-- needs: serving_pods
with wanted as materialized (
    select s.workload_window, s.day, s.cluster, s.workload, p.pod, m.measure
    from serving_sources as s
    join (select workload_window, min(pod) as pod from serving_pods group by all) as p using (workload_window)
    cross join (values ('ttft'), ('queue')) as m (measure)
    anti join engine_latencies as e on e.workload_window = s.workload_window and e.measure = m.measure
    where case m.measure when 'ttft' then s.has_ttft else s.has_queue end
),
records as (
    select w.* exclude (workload_window), r.service, case w.measure when 'ttft' then r.ttft_ms else r.queue_ms end as ms
    from request_windows as r
    join wanted as w using (workload_window)
    where r.is_certain and r.is_sole and not r.is_repeat and r.start = r.started_at and ms is not null
)
select * exclude (ms), true as is_exact, latency_bin(ms) as bin, targets_missed(ms, $latency_targets::double[]) as missed,
    min(ms) as low_ms, max(ms) as high_ms, count(*) as requests
from records
group by all
union all by name
select w.* exclude (workload_window), s.service, true as is_exact, s.bin, s.low_ms, s.high_ms, s.requests
from (from stored_sweeps anti join serving_records using (workload_window)) as s
join wanted as w using (workload_window, measure)
where s.part = 'latency'
union all by name
select * exclude (workload_window, requests), false as is_exact, sum(requests)::bigint as requests
from engine_latencies
group by all
