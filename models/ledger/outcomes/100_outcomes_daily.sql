-- One row per day, service, task type and result, with how many tasks counted so.
-- `billed_in` lists the clusters that had a bill when they finished, and `since` is the day on which they started.
-- publish: by month, visible by service
-- needs: raw.outcomes
with bills as (select *, min(start) over (partition by billed_in) as bill from billed_stretches),
sums as (
    select t.day, service, task_type, bill, result, needs, is_undeclared, is_reviewed, judge_passed,
        if(started_at < day_start, day_of(started_at, $timezone), t.day) as since,
        sum(tasks)::bigint as tasks,
        count(*) filter (judge_verified) as judge_verified,
        count(*) filter (is_cross_checked) as cross_checked,
        count(*) filter (is_rerun) as rerun,
        coalesce(sum(tasks) filter (latency_ms is not null), 0)::bigint as timed_tasks,
        sum(latency_ms::decimal(38, 3)) as latency_ms,
        sum(review_minutes::decimal(38, 6)) as review_minutes
    from task_results as t
    join bills on hour = hour_of(finished_at) and finished_at >= start and finished_at < "end"
    group by all
)
select sums.* exclude (bill), billed_in from sums join billed_stretches on start = bill
