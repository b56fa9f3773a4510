-- One row per day, workload, and team and service as the records spell them, with the requests that it completed.
-- `known_share` is how much of the workload's pod time those cover. An engine's count cannot be divided among users.
-- publish: by month, visible to admins
-- needs: serving_sources
with windows as materialized (
    select workload_window, day, cluster, workload, engine_requests,
        records_are_whole and is_swept is null as by_records,
        by_records or (engine_is_whole and engine_requests is not null and coalesce(requests, 0) = 0) as is_known
    from serving_sources
    left join (select workload_window, true as is_swept from spark_windows) using (workload_window)
),
counts as (
    select day, cluster, workload, team, service, sum(completed) as completed
    from traffic
    join windows using (workload_window)
    where by_records and is_certain and traffic.completed > 0
    group by all
    union all by name
    select day, cluster, workload, sum(if(by_records, 0, engine_requests)) as completed from windows where is_known group by all
),
shares as (
    select e.day, e.workload,
        sum(micros(life_start, life_end)) filter (is_known) / nullif(sum(micros(life_start, life_end)), 0) as known_share
    from evidence as e
    left join windows using (workload_window)
    group by all
)
select * replace (completed::bigint as completed) from counts join shares using (day, workload)
