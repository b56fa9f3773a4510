-- One row per task with several records: as its first qualifying attempt, else its last.
-- view
-- needs: repeated_tasks
with ranked as (
    select *, case when reading = 'verified' then attempt::hugeint - 1e19::hugeint else -attempt end as precedence
    from attempts
)
select service, task_id, 1::bigint as tasks, count(*) as attempts,
    arg_min(columns('^(attempt|reading|moment|task_type|customer|value)$'), precedence),
    min(started_at) as started_at,
    case when count(*) > 1 then arg_min(moment, ranked.attempt) end as retried_from,
    sum(latency_ms::decimal(38, 3))::double as latency_ms,
    sum(review_minutes)::double as review_minutes,
    bool_or(is_reviewed) as is_reviewed,
    bool_or(is_cross_checked) as is_cross_checked,
    bool_or(judge_passed) as judge_passed,
    bool_or(judge_passed and on_time) as judge_verified,
    bool_or(is_rerun) as is_rerun,
    bool_or(is_undeclared) as is_undeclared
from ranked
group by service, task_id
