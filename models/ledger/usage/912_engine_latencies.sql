-- One row per pod's window, measure and bucket of the engine's histogram, where the records do not tell better.
-- needs: increases
with buckets as (
    select pod_window, replace(signal, '_seconds', '') as measure, le * 1000 as high_ms,
        lag(le * 1000, 1, 0) over in_order as low_ms,
        increase - coalesce(max(increase) over (in_order rows between unbounded preceding and 1 preceding), 0) as requests
    from increases
    where signal in ('ttft_seconds', 'queue_seconds') and le is not null
    window in_order as (partition by pod_window, signal order by le)
)
select p.workload_window, p.day, p.cluster, p.workload, p.pod, b.* exclude (pod_window)
from buckets as b
join serving_pods as p using (pod_window)
join serving_sources as s using (workload_window)
where b.requests > 0 and p.is_counted
    and not (s.records_are_whole and coalesce(case b.measure when 'ttft' then s.has_ttft else s.has_queue end, false))
