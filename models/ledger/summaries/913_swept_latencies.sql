-- The rows of `serving_latencies` that were swept elsewhere. A target that was set since then may cut a bin.
-- view
select w.day, w.cluster, w.workload, s.measure, true as is_exact, s.bin, s.low_ms, s.high_ms, s.requests,
    if(t.ttft_ms is null, 0, s.requests) as with_target,
    if(s.high_ms <= t.ttft_ms, s.requests, 0) as on_target,
    if(s.low_ms <= t.ttft_ms and s.high_ms > t.ttft_ms, s.requests, 0) as maybe_on_target
from (from stored_sweeps anti join serving_records using (workload_window)) as s
join serving_sources as w using (workload_window)
anti join engine_latencies as e on e.workload_window = s.workload_window and e.measure = s.measure
left join service_settings as t on t.service_key = coalesce(service_of(s.service), w.service)
where s.part = 'latency'
