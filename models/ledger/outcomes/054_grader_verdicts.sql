-- One row per attempt and grader: the latest verdict. A later record seldom repeats what was measured, so its blanks
-- keep the earlier values. A reversed verdict stays at its first finish time.
-- `is_rerun`: it finished on three days or more, and no `recorded_at` says that those records are updates.
-- view
-- needs: repeated_tasks
select service, task_id, attempt, grader, trust, is_reviewer, is_judge, deadline_ms, max(sequence) as sequence,
    arg_max_null(r.passed, r.sequence) as passed,
    arg_max(needs_min_score, r.sequence) as needs_min_score,
    case
        when min(r.passed) is not distinct from arg_max_null(r.passed, r.sequence) and min(r.passed) = max(r.passed)
            then arg_max_null(finished_at, r.sequence)
        else coalesce(min(finished_at) filter (r.passed is not null), arg_max_null(finished_at, r.sequence))
    end as finished_at,
    -- New timing of any kind overrules an earlier on_time.
    arg_max(coalesce(on_time::tinyint, -1), r.sequence)
        filter (on_time is not null or latency_ms is not null or deadline is not null) as stated_on_time,
    arg_max(columns('^(started_at|latency_ms|deadline|task_type|customer|value|review_minutes)$'), r.sequence),
    count(distinct r.finished_at::date) filter (r.passed is not null and recorded_at is null) >= 3 as is_rerun,
    bool_or(is_undeclared) as is_undeclared
from ordered_records as r
group by service, task_id, attempt, grader, trust, is_reviewer, is_judge, deadline_ms
