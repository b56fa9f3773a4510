-- One row per service and day on which graded tasks were under way, from their start or first request to their finish.
-- A service with no verdict at all goes by its pending tasks, and one with no outcomes by its traced ones.
-- needs: raw.outcomes, traced_days
with recorded as (
    from published_outcomes_daily
    where tasks > 0
    qualify is_graded(result, needs) or not bool_or(is_graded(result, needs)) over (partition by service)
),
spans as (
    select service, since, day as until, 'recorded' as origin, tasks, is_undeclared from recorded
    union all
    select w.service, least(w.day, finish_day), greatest(w.day, finish_day), 'traced', w.tasks, u.day is not null
    from published_task_work_daily as w
    left join (select distinct service, day from recorded where is_undeclared) as u
        on u.service = w.service and u.day = w.finish_day
    where is_graded(w.result, w.needs) and w.day <= finish_day
    union all
    select service, day, day, 'traced', unrecorded, true
    from traced_days
    anti join published_outcome_loads using (service)
),
-- A start before the first bill adds no cost, and may be a slip of decades.
billed as (
    select service, least(until, greatest(since, (select min(day) from published_billed_time))) as since, until, origin,
        sum(tasks) as tasks, bool_or(is_undeclared) as is_undeclared
    from spans
    group by all
),
days as (select *, since + unnest(range(until - since + 1))::integer as day from billed)
select service, day, bool_or(is_undeclared) as is_undeclared,
    coalesce(sum(tasks) filter (origin = 'recorded' and day = until), 0)::bigint as finished,
    greatest(sum(tasks) filter (origin = 'recorded'), sum(tasks) filter (origin = 'traced'))::bigint as under_way
from days
group by all
