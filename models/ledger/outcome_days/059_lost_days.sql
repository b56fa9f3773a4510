-- One row a spanned day of a busy service whose verdicts are evidently missing.
-- needs: usual_days
with days as (
    select *, 20 * under_way < usual_tasks as is_thin, service in (select service from missing_verdicts) as is_told_by_traces,
        count(*) filter (not is_thin) over (partition by service order by day) as stretch,
        first(if(20 * finished >= usual_tasks, finished, null) ignore nulls)
            over (partition by service order by day rows between 1 following and 3 following) as finished_next
    from spanned_days
    join usual_days using (service)
    left join worked_days using (service, day)
)
select d.service, d.day
from days as d
left join usual_weekdays as w on w.service = d.service and w.weekday = isodow(d.day)
left join worked_days as before on before.service = d.service and before.day = d.since - 1
qualify is_thin and (d.worked or at_least = 30 and d.worked is null and (
        count(*) filter (is_thin) over (partition by d.service, since, stretch) > 3 or d.day < first_finish
    ))
    -- Nothing finished on a day when tasks always do, and no later day made up for it.
    or is_steady and 20 * finished < usual_tasks and d.worked is not false and d.day > first_finish
        and coalesce(finished_next < 1.7 * usual_tasks, true) and not is_told_by_traces
    -- Most of the last day's verdicts have yet to come, and no pending rows say so.
    or is_steady and d.day = until and 2 * finished < tasks_per_request * d.requests and not is_told_by_traces
        and (d.service, d.day) not in (select (service, day) from published_outcomes_daily where result = 'pending')
    -- A service that was already at work spent these days on earlier tasks too, whose verdicts are not loaded.
    or d.day < first_finish and busy_days >= 2 * (first_finish - since) and not is_told_by_traces
        and (before.worked or d.requests * usual_under_way > 1.5 * usual_requests * under_way)
