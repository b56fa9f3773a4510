-- One row a pod and window of the days being built, with the best evidence of what it was doing.
with pods as materialized (
    select b.*, t.was_scraped, t.finished_requests,
        least(greatest(coalesce(t.gpu_activity, b.gpu_usage), 0), 1) as clamped,
        case when coalesce(t.gpu_activity, b.gpu_usage) is not null then clamped end as activity
    from billed as b
    left join pod_telemetry as t using (pod_window)
    where b.day between $first_day and $last_day
),
engine_counts as (select workload_window, sum(finished_requests) as finished from pods group by all),
records as (
    select workload_window, bool_and(found_pod) as all_found, sum(finished) as finished from traffic group by all
),
recorded as (
    select distinct p.workload_window
    from pods as p
    join published_coverage as c on c.day = p.day and c.workload = p.workload
        and c.start <= p.window_start and c."end" >= p.window_end
    join engine_counts as engine using (workload_window)
    left join records using (workload_window)
    where coalesce(records.all_found, true)
        and coalesce(records.finished, 0) * 10 >= coalesce(engine.finished, 0) * 9
),
-- A cluster whose GPUs all read zero all day has a broken exporter, not idle GPUs.
live_clusters as (select distinct day, cluster from pods where activity > 0)
select p.* exclude (was_scraped, finished_requests, clamped),
    case
        when p.role <> 'pod' then 'none'
        when recorded.workload_window is not null then 'requests'
        when p.was_scraped then 'metrics'
        when p.activity is not null and live.cluster is not null then 'gpu'
        else 'none'
    end as evidence
from pods as p
left join recorded on recorded.workload_window = p.workload_window
left join live_clusters as live on live.day = p.day and live.cluster = p.cluster
