-- One row per workload's window, service, measure (`ttft` or `queue`) and bin. A bin is cut at each latency target in it.
-- sweep: latency
-- reused by: spark
-- needs: request_windows
with measured as (
    select workload_window, service, 'ttft' as measure, ttft_ms as ms from request_windows where counts
    union all
    select workload_window, service, 'queue', queue_ms from request_windows where counts
)
select workload_window, service, measure, latency_bin(ms) as bin, min(ms) as low_ms, max(ms) as high_ms, count(*) as requests
from measured
where ms is not null
group by workload_window, service, measure, latency_bin(ms), targets_missed(ms, $latency_targets::double[])
