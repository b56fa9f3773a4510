-- One row a service and period, or task type: its tasks by result.
with tasks as (
    select *, case when left_out is null then tasks else 0 end as counted
    from outcome_tasks
    where in_period(day) and picked('services', service)
)
select service,
    case $by when 'day' then day when 'week' then date_trunc('week', day)::date end as period,
    case when $by = 'task_type' then task_type end as type,
    sum(counted)::bigint as tasks,
    sum(counted * (result = 'verified')::integer)::bigint as verified,
    sum(counted * (result = 'late')::integer)::bigint as late,
    sum(counted * (result = 'failed')::integer)::bigint as failed,
    sum(counted * (result = 'pending')::integer)::bigint as pending,
    coalesce(sum(counted) filter (where needs = 'min_score'), 0)::bigint as needs_min_score,
    coalesce(sum(counted) filter (where needs = 'timing'), 0)::bigint as needs_timing,
    sum(tasks - counted)::bigint as tasks_left_out,
    coalesce(sum(tasks) filter (where left_out = 'unbilled'), 0)::bigint as unbilled_tasks,
    sum(traced_tasks) filter (where left_out is null)::bigint as traced_tasks,
    sum(timed_tasks) filter (where left_out is null)::bigint as timed_tasks,
    sum(latency_ms) filter (where left_out is null) as latency_ms,
    sum(review_minutes) filter (where left_out is null) as review_minutes
from tasks
group by all
