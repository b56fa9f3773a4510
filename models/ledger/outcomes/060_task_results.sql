-- One row per task that has an outcome record, on the day that it counts. A row without a task_id stands for `tasks` tasks.
-- `needs` is what a pending task lacks: a verdict, min_score, timing, or agreement among its graders.
-- publish: by day, visible by service
-- needs: raw.outcomes
with single as (
    select load_id, service, task_id, if(task_id is null, coalesce(count, 1), 1) as tasks, tasks as attempts,
        if(task_id is null, null, attempt) as attempt, moment, started_at, task_type, customer, value * tasks as value,
        is_on_time(on_time, finished_at, deadline, latency_ms, deadline_ms) as is_timely,
        reading(passed, is_timely, needs_min_score, false) as reading,
        latency_ms * tasks as latency_ms, review_minutes, is_undeclared,
        is_reviewer and passed is not null and task_id is not null as is_reviewed, false as is_cross_checked,
        if(is_judge and task_id is not null, passed, null) as judge_passed, judge_passed and is_timely as judge_verified
    from outcome_records
    anti join repeated_tasks on task = hash(service, task_id) and task_id is not null
)
select day, service, task_id, task_type, customer, started_at, moment as finished_at,
    case when reading like 'needs%' then 'pending' else reading end as result,
    case when reading like 'needs%' then reading[7:] end as needs,
    tasks, attempt, attempts, retried_from, latency_ms, value, review_minutes,
    is_undeclared, is_reviewed, is_cross_checked, is_rerun, judge_passed, judge_verified
from (from single union all by name from merged_tasks)
join billed_stretches on hour = hour_of(moment) and moment >= start and moment < "end"
where task_id is not null or (day, service, load_id) in (select (day, service, load_id) from counted_loads)
