-- Runs on Spark. One row a workload's window, service, measure and bin. A bin is cut at each latency target in it.
with counted as (from request_windows where is_certain and is_sole and not is_repeat and start = started_at),
measured as (
    select workload_window, service, 'ttft' as measure, ttft_ms as ms from counted
    union all
    select workload_window, service, 'queue', queue_ms from counted
),
binned as (
    select *, latency_bin(ms) as bin, array_length(list_filter(targets, target -> target < ms)) as targets_missed
    from measured
    cross join latency_targets
    where ms is not null
)
select workload_window, service, measure, bin, min(ms) as low_ms, max(ms) as high_ms, count(*) as requests
from binned
group by workload_window, service, measure, bin, targets_missed
