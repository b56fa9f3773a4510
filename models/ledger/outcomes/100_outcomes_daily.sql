-- One row a day, service, task type and result, with how many tasks counted so.
-- `billed_in` lists the clusters that had a bill when they finished, and `since` is the day on which they started.
-- publish: by month, visible by service
-- needs: raw.outcomes
with starts as (
    select quarter, timezone($timezone, to_timestamp(quarter * 900))::date as start_day
    from (select distinct floor(epoch(started_at) / 900) as quarter from dated_tasks)
)
select day, service, task_type, billed_in, result, needs, least(start_day, day) as since, is_undeclared,
    coalesce(is_reviewed, false) as is_reviewed, judge_passed,
    sum(tasks)::bigint as tasks,
    sum(attempts)::bigint as attempts,
    count(*) filter (judge_verified) as judge_verified,
    count(*) filter (is_cross_checked) as cross_checked,
    coalesce(sum(tasks) filter (latency_ms is not null), 0)::bigint as timed_tasks,
    sum(latency_ms) as latency_ms,
    sum(review_minutes) as review_minutes
from dated_tasks
left join starts on quarter = floor(epoch(started_at) / 900)
group by all
