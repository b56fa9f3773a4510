-- One row per pod's window, for the workloads' windows that have request records
-- or an engine's metrics. `replicas` is the part of one that it stands for. `is_counted`: its engine should count tokens.
-- `counted_share` is how much of its life the token counters span; the time between two scrapes is no gap.
-- needs: pod_telemetry, increases, traffic, published_coverage
with serving as (
    select b.workload_window
    from pod_telemetry as t join billed as b using (pod_window)
    where t.was_scraped or coalesce(t.input_tokens, t.output_tokens, t.finished_requests, t.mean_queue_depth) is not null
    union select b.workload_window from increases join billed as b using (pod_window)
    union select workload_window from traffic where is_certain
    union select workload_window from evidence where evidence = 'requests'
),
times as (
    select pod_window, sum(busy_time)::bigint as busy_time, sum(busy_time + free)::bigint as seen_time
    from segment_times
    where evidence in ('requests', 'metrics')
    group by all
)
select e.pod_window, e.workload_window, e.day, e.window_start, e.window_end, e.cluster, e.namespace, e.workload,
    e.pod, e.evidence,
    case when e.is_helper then 0 else coalesce(micros(e.life_start, e.life_end), 0) end as life_micros,
    1 / count(*) over (partition by e.workload_window, coalesce(e.replica, e.pod_window::varchar)) as replicas,
    e.replica_activity as activity,
    coalesce(times.busy_time, 0) // 1000 as busy_micros, coalesce(times.seen_time, 0) // 1000 as seen_micros,
    t.* exclude (pod_window, was_scraped, is_blind, gpu_activity, gpu_seen, counted_micros),
    not e.is_prefill and not e.is_helper and (
        coalesce(t.input_tokens, t.output_tokens, t.finished_requests) is not null
        or (e.is_lead and (e.replica_gpu_hours > 0 or replicas = 1))
    ) as is_counted,
    case
        when life_micros = 0 then 1
        when t.input_tokens + t.output_tokens is null then 0
        when t.counted_micros >= life_micros - 300e6 then 1
        else t.counted_micros / life_micros
    end as counted_share
from evidence as e
semi join serving using (workload_window)
left join pod_telemetry as t using (pod_window)
left join times on times.pod_window = e.pod_window and not e.is_helper
where e.role in ('pod', 'podless')
