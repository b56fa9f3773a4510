-- One row per day, workload, measure (`ttft` or `queue`), service and bin of requests. A bin of records is cut at each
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
)
select day, cluster, workload, pod, measure, service, true as is_exact, bin,
    min(low_ms) as low_ms, max(high_ms) as high_ms, sum(requests)::bigint as requests
from window_latencies as l
join wanted using (workload_window, measure)
-- Spark may have cut its bins at earlier targets.
group by day, cluster, workload, pod, measure, service, bin,
    targets_missed(l.low_ms, $latency_targets::double[]), targets_missed(l.high_ms, $latency_targets::double[])
union all by name
select * exclude (workload_window, requests), false as is_exact, sum(requests)::bigint as requests
from engine_latencies
group by all
