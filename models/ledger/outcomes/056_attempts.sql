-- One row per attempt. The most trusted grader that graded it decides, and those without a rank must agree.
-- `is_cross_checked`: several graded it, and none of them has a rank.
-- view
-- needs: repeated_tasks
with merged as (
    select service, task_id, attempt, deadline_ms,
        coalesce(arg_min(v.passed, trust), if(min(v.passed) = max(v.passed), min(v.passed), null)) as passed,
        min(v.passed) <> max(v.passed) as is_disputed,
        count(v.passed) > 1 and min(trust) filter (v.passed is not null) is null as is_cross_checked,
        bool_or(needs_min_score) as needs_min_score,
        bool_or(is_reviewer and v.passed is not null) as is_reviewed,
        bool_and(v.passed) filter (is_judge) as judge_passed,
        coalesce(min(finished_at) filter (v.passed is not null), arg_max_null(finished_at, sequence)) as finished_at,
        arg_max(columns('^(stated_on_time|started_at|latency_ms|deadline|task_type|customer|value)$'), sequence),
        sum(review_minutes::decimal(38, 6)) as review_minutes,
        bool_or(is_rerun) as is_rerun,
        bool_or(is_undeclared) as is_undeclared
    from grader_verdicts as v
    group by service, task_id, attempt, deadline_ms
)
select *, coalesce(finished_at, started_at) as moment,
    is_on_time(nullif(stated_on_time, -1)::boolean, finished_at, deadline, latency_ms, deadline_ms) as on_time,
    reading(passed, on_time, needs_min_score, is_disputed) as reading
from merged
