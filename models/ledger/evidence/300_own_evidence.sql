-- One row per pod and window of the days being built, with the best evidence of its own of what it was doing.
-- `activity` covers the share `activity_seen` of its life.
with pods as materialized (
    select b.*, t.was_scraped, t.is_blind, t.finished_requests,
        coalesce(r.is_lead, true) as is_lead, coalesce(r.may_be_spare, false) as may_be_spare, r.is_passed_over,
        case when t.gpu_seen > 0 then t.gpu_activity else b.gpu_usage end as reading,
        case when t.gpu_seen > 0 then t.gpu_seen else 1 end as activity_seen
    from billed as b
    left join pod_telemetry as t using (pod_window)
    left join replica_pods as r using (day, workload, pod)
    where b.day between $first_day and $last_day
),
engine_counts as (
    select workload_window, sum(finished_requests) filter (where not is_prefill and not is_helper) as finished
    from pods
    group by all
),
-- A team's push that finds no pod does not discredit what an admin loaded, nor pushes with nine tenths of the time.
records as (
    select workload_window, sum(finished) as finished,
        coalesce(
            bool_and(found_pod) filter (where is_from_team is not true),
            sum(micros_in_flight) filter (where found_pod) * 10 >= sum(micros_in_flight) * 9, false
        ) as all_found
    from traffic
    group by all
),
recorded as (
    select distinct p.workload_window, records.workload_window is null as is_silent
    from pods as p
    join published_coverage as c on c.day = p.day and c.workload = p.workload
        and c.start <= p.window_start and c."end" >= p.window_end
    join engine_counts as engine using (workload_window)
    left join records using (workload_window)
    left join window_records as notes using (workload_window)
    anti join (from spark_windows where not is_current) using (workload_window)
    where coalesce(records.all_found, true)
        and coalesce(records.finished, 0) * 10 >= (coalesce(engine.finished, 0) - coalesce(notes.checks, 0)) * 9
),
named_duties as (
    select day, workload, list(distinct coalesce(duty, '')) as duties
    from pods semi join (from named_pods where by_request) using (day, workload, pod)
    group by all
),
-- A cluster whose GPUs all read zero all day has a broken exporter, not idle GPUs.
live_clusters as (select distinct day, cluster from pods where reading > 0)
select p.* exclude (was_scraped, is_blind, finished_requests, is_passed_over, reading),
    case when live.cluster is not null and p.reading is not null then least(greatest(p.reading, 0), 1) end as activity,
    -- Requests that name other pods may pass through this one too, so their silence about it proves nothing.
    coalesce(p.is_passed_over or not list_contains(n.duties, coalesce(p.duty, '')), false)
        or (p.may_be_spare and activity is null) as lacks_signal,
    case
        when p.role <> 'pod' then 'none'
        when recorded.is_silent or (recorded.workload_window is not null and not lacks_signal) then 'requests'
        when p.was_scraped and not p.is_blind then 'metrics'
        when activity is not null then 'gpu'
        else 'none'
    end as evidence,
    coalesce(p.is_blind, false) and evidence <> 'requests' as has_blind_gauge
from pods as p
left join recorded on recorded.workload_window = p.workload_window
left join named_duties as n on n.day = p.day and n.workload = p.workload
left join live_clusters as live on live.day = p.day and live.cluster = p.cluster
