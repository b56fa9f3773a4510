-- One row a day and service: from when to when its tasks with an outcome record were under way. A record for several
-- tasks stands for the whole day. `has_live_times`: they were timed as they ran, and not stamped in one batch.
-- needs: raw.outcomes
with events as (
    select day, service, day as finish_day, finished_at,
        if(tasks > 1, '-infinity', coalesce(started_at, finished_at - to_milliseconds(least(latency_ms, 1e8)::bigint)
            * (latency_ms is not null)::integer)) as since,
        if(tasks > 1, 'infinity', finished_at) as until,
        started_at is not null or latency_ms is not null as has_start
    from history_task_results
    where day between $first_day and $last_day
    union all by name
    select d.day, service, t.day as finish_day, started_at as since, day_end as until
    from history_task_results as t
    join days as d on t.started_at >= d.day_start and t.started_at < d.day_end and t.day > d.day
    where t.day > $first_day and d.day between $first_day and $last_day
    union all by name
    select day, service, finish_day, first_at as since, last_at as until from task_work where result is not null
)
select day, service, min(since) as since, max(until) as until, list_sort(list(distinct finish_day)) as finish_days,
    count(finished_at) > 0 as has_finishes,
    not has_finishes or (
        count(distinct finished_at) >= 10
        and (bool_and(has_start) or max(finished_at) - min(finished_at) >= interval 4 hour)
    ) as has_live_times
from events
group by day, service
