-- One row, or none without a bill: the period's totals. Each is null where nothing could have measured it.
with known as (
    select list(kind) as kinds,
        exists (from ledger_daily where state = 'idle' and in_period(day) and picked('clusters', cluster)) as has_idle
    from measured_kinds
),
lines as (
    select *, state not in ('idle', 'overhead') and (gpu_hours <> 0 or gpu_cost <> 0) as is_gpu_pod
    from ledger_daily
    where in_view(day, cluster, team, service)
),
sums as (
    select sum(cost) as spend,
        sum(cost) filter (state = 'api') as hosted_api,
        coalesce(sum(cost) filter (state = 'idle'), 0) as idle,
        coalesce(sum(cost) filter (family = 'warm_hold'), 0) as warm_hold,
        coalesce(sum(cost) filter (state = 'session_hold'), 0) as session_hold,
        coalesce(sum(cost) filter (state = 'inactive'), 0) as inactive,
        coalesce(sum(cost) filter (state = 'prewarm_miss'), 0) as wrong_prewarms,
        coalesce(sum(cost) filter (state = 'cold_start'), 0) as cold_starts,
        coalesce(sum(cost) filter (state = 'preemption'), 0) as preemptions,
        sum(cost) filter (family = 'warm_hold' and is_gpu_pod)
            / nullif(sum(gpu_hours) filter (family = 'warm_hold'), 0) as warm_gpu_hour,
        1 - coalesce(sum(cost) filter (state = 'unmeasured' and is_gpu_pod), 0)
            / nullif(sum(cost) filter (is_gpu_pod), 0) as measured_share,
        bool_or(evidence in ('requests', 'metrics') and state <> 'api') as has_serving,
        bool_or(evidence = 'gpu') as has_activity
    from lines
    having count(*) > 0
),
sessions as (
    select sum(used_gpu_hours) / nullif(sum(used_gpu_hours + held_gpu_hours), 0) as session_utilization
    from session_time
    where in_view(day, cluster, team, service)
)
select spend, hosted_api,
    exists (from api_daily where not is_priced and in_view(day, cluster, team, service)) as has_unpriced_calls,
    warm_gpu_hour, measured_share, session_utilization,
    case when has_idle then idle end as idle,
    case when has_serving or warm_hold <> 0 then warm_hold end as warm_hold,
    case when has_activity then inactive end as inactive,
    case when 'prewarm holds' in kinds then wrong_prewarms end as wrong_prewarms,
    case when 'load holds' in kinds then cold_starts end as cold_starts,
    case when 'preemption holds' in kinds then preemptions end as preemptions,
    case when 'session holds' in kinds then session_hold / nullif(warm_hold, 0) end as session_hold_share
from sums, sessions, known
