-- One row per workload and day on which it kept GPUs for 20 hours or more, on evidence that can be trusted.
-- Claims come before the policies, so the waiting time of a shared workload is still its owner's.
with held as (
    select day, workload, sum(gpu_hours)::double as gpu_hours, arg_max(owner, cost) as team,
        arg_max(service, cost) as service
    from pods
    where in_period(day) and gpu_hours > 0
    group by all
    having sum(seconds) >= 20 * 3600 and micros(min(first_seen), max(last_seen)) >= 20 * 3600e6
),
claims as (
    select day, workload,
        coalesce(sum(gpu_hours) filter (state in ('standby', 'session_hold', 'inactive', 'asleep')), 0)::double as idle_hours,
        coalesce(sum(cost) filter (state in ('standby', 'session_hold', 'inactive', 'asleep')), 0) as idle_cost,
        coalesce(sum(gpu_hours) filter (state = 'unmeasured'), 0) as unmeasured_hours
    from claims_daily
    where in_period(day) and team = owner
    group by all
)
select day, workload, team, service, gpu_hours, idle_hours, idle_cost
from held
join claims using (day, workload)
anti join (from evidence_findings where finding in ('busy_standby', 'untimed_requests')) using (day, workload)
where unmeasured_hours <= 0.02 * gpu_hours
order by workload, day
