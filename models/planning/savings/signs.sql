-- Two rows, the days before and then those after: what a change moves by itself, whatever the traffic and prices do.
-- The peaks are rounded, so that the overlap of a rollout is not taken for a replica.
with weeks as (select unnest([$before, $after]) as days, unnest([false, true]) as is_after),
windows as (
    select day, sum(gpu_hours) * 3600e6 / max(micros(window_start, window_end)) as gpus,
        sum(micros(life_start, life_end)) / max(micros(window_start, window_end)) as pods,
        count(*) filter (life_end < window_end) as releases
    from pod_windows
    where in_period(day) and list_contains($workloads, workload)
    group by day, window_start
),
held as (
    select is_after, coalesce(round(max(gpus)), 0) as peak_gpus, coalesce(round(max(pods)), 0) as peak_pods,
        coalesce(sum(releases), 0)::integer as releases
    from weeks left join windows on list_contains(days, day)
    group by is_after
)
select held.* exclude (is_after),
    (
        select coalesce(sum(cost) filter (family = 'warm_hold'), 0) / nullif(sum(cost) filter (family = 'working'), 0)
        from ledger_daily
        where list_contains(days, day) and list_contains($workloads, workload)
    )::double as hold_per_work,
    (
        select count(distinct hold_id)
        from prewarms
        where list_contains(days, day) and list_contains($workloads, workload) and picked('teams', team)
    ) as prewarms,
    (
        select coalesce(sum(tasks) filter (lower(service) = $first_service), 0) / nullif(sum(tasks), 0)
        from outcomes_daily
        where list_contains(days, day) and picked('services', service)
    )::double as task_share
from held join weeks using (is_after)
order by is_after
