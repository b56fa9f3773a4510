-- One row per service and period, or task type: its tasks by result.
with tasks as (
    select t.*, if(left_out is null, tasks, 0) as counted, c.unrecorded is null as is_untraced,
        result in ('verified', 'late') as is_passed
    from outcome_tasks as t
    left join outcome_coverage as c using (service, day)
    where in_period(day) and picked('services', service)
),
sums as (
    select service,
        case $by when 'day' then day when 'week' then date_trunc('week', day)::date end as period,
        case when $by = 'task_type' then task_type end as type,
        sum(counted) as tasks,
        sum(counted) filter (result = 'verified') as verified,
        sum(counted) filter (result = 'late') as late,
        sum(counted) filter (result = 'failed') as failed,
        sum(counted) filter (result = 'pending') as pending,
        sum(counted) filter (needs = 'min_score') as needs_min_score,
        sum(counted) filter (needs = 'timing') as needs_timing,
        sum(counted) filter (needs = 'agreement') as disputed,
        sum(cross_checked) filter (left_out is null) as cross_checked,
        sum(rerun) filter (left_out is null) as rerun,
        sum(counted) filter (is_untraced and (result <> 'pending' or needs = 'agreement')) as graded_untraced,
        sum(counted) filter (judge_passed and result <> 'pending') as judge_passed,
        sum(counted) filter (not judge_passed and result <> 'pending') as judge_failed,
        sum(judge_verified) filter (left_out is null and result <> 'pending') as judge_verified,
        sum(counted) filter (judge_passed is null and is_passed) as unjudged_passed,
        sum(counted) filter (judge_passed is null and result = 'verified') as unjudged_verified,
        sum(tasks - counted) as tasks_left_out,
        sum(tasks) filter (left_out = 'unbilled') as unbilled_tasks,
        sum(tasks) filter (left_out = 'undeclared') as undeclared_tasks,
        sum(timed_tasks) filter (left_out is null) as timed_tasks,
        sum(latency_ms) filter (left_out is null) as latency_ms,
        sum(review_minutes) filter (left_out is null) as review_minutes
    from tasks
    group by all
)
select service, period, type, latency_ms, review_minutes,
    coalesce(columns(* exclude (service, period, type, latency_ms, review_minutes)), 0)::bigint
from sums
