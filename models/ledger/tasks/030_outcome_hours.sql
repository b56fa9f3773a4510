-- One row per day and service: from when to when its tasks with an outcome record were under way. A record for several
-- tasks stands for the whole day. `has_live_times`: they were timed as they ran, and not stamped in one batch.
-- needs: raw.outcomes
with finishes as (
    select day, service, day as finish_day,
        min(if(tasks > 1, '-infinity', coalesce(started_at, make_timestamp(
            epoch_us(finished_at) - 1000 * least(coalesce(latency_ms, 0), 1e8)::bigint
        )))) as since,
        max(if(tasks > 1, 'infinity', finished_at)) as until,
        -- An exact count is slow, and only a batch, with a handful of times, must fall short.
        approx_count_distinct(finished_at) >= 10 and (
            bool_and(started_at is not null or latency_ms is not null) or max(finished_at) - min(finished_at) >= interval 4 hour
        ) as is_live
    from history_task_results
    where day between $first_day and $last_day
    group by day, service
),
events as (
    from finishes
    union all by name
    select d.day, service, t.day as finish_day, min(started_at) as since, day_end as until
    from history_task_results as t
    join days as d on t.started_at >= d.day_start and t.started_at < d.day_end and t.day > d.day
    where t.day > $first_day and d.day between $first_day and $last_day
    group by all
    union all by name
    select day, service, finish_day, min(first_at) as since, max(last_at) as until from task_work where result is not null group by all
)
select day, service, min(since) as since, max(until) as until, list_sort(list(distinct finish_day)) as finish_days,
    count(is_live) > 0 as has_finishes, coalesce(bool_and(is_live), true) as has_live_times
from events
group by day, service
