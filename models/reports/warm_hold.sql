-- One row per workload that was kept warm. Without session or pre-warm holds, their time lies in standby.
with measured as (
    select bool_or(kind = 'session holds') as sessions, bool_or(kind = 'prewarm holds') as prewarms
    from measured_kinds
),
warm as (
    select workload, string_agg(distinct gpu_model, ', ' order by gpu_model) as gpu_model,
        sum(cost) as cost, sum(gpu_hours) as gpu_hours,
        sum(cost) filter (state = 'session_hold') as session_hold,
        sum(cost) filter (state = 'standby') as standby,
        sum(cost) filter (state like 'prewarm%') as prewarm
    from ledger_daily
    where family = 'warm_hold' and in_view(day, cluster, team, service)
    group by workload
),
sessions as (
    select workload, sum(used_gpu_hours) as used, sum(held_gpu_hours) as held
    from session_time
    where in_view(day, cluster, team, service)
    group by workload
)
select workload, gpu_model, coalesce(cost, 0) as cost, coalesce(gpu_hours, 0) as gpu_hours,
    cost / nullif(gpu_hours, 0) as cost_per_gpu_hour,
    used / nullif(used + held, 0) as session_utilization,
    case when measured.sessions then coalesce(session_hold, 0) end as session_hold_cost,
    coalesce(standby, 0) as standby_cost,
    case when measured.prewarms then coalesce(prewarm, 0) end as prewarm_cost,
    case when measured.sessions then coalesce(session_hold, 0) / nullif(warm.cost, 0) end as session_hold_share
from warm
full join sessions using (workload)
cross join measured
order by cost desc, workload
