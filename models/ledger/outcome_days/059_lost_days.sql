-- One row per spanned day of a busy service whose verdicts are evidently missing. A day is thin if next to no task was
-- under way, and blank if next to none finished.
-- needs: usual_days
with days as (
    select *, 20 * under_way < usual_tasks as is_thin, 20 * finished < usual_tasks as is_blank,
        service in (select service from missing_verdicts) as is_told_by_traces,
        count(*) filter (not is_thin) over (partition by service order by day) as stretch,
        count(*) filter (not is_blank) over (partition by service order by day desc) as days_to_come
    from spanned_days
    join usual_days using (service)
    left join worked_days using (service, day)
),
-- The day after blank ones makes up for them if it has nearly all their tasks too, as when grading was held up.
blanks as (
    select *, sum(finished) over alike / (count(*) over alike - 0.3) >= usual_tasks as is_made_up_for
    from days
    window alike as (partition by service, days_to_come)
)
select d.service, d.day
from blanks as d
left join usual_weekdays as w on w.service = d.service and w.weekday = isodow(d.day)
left join worked_days as before on before.service = d.service and before.day = d.since - 1
qualify is_thin and (d.worked or at_least = 30 and d.worked is null and (
        count(*) filter (is_thin) over (partition by d.service, since, stretch) > 3 or d.day < first_finish
    ))
    or not is_told_by_traces and (
        -- Nothing finished on a day when tasks always do.
        is_steady and is_blank and d.worked is not false and d.day > first_finish and not is_made_up_for
        -- The outcomes began late in the day, or most of the last day's have yet to come and no pending rows say so.
        or is_steady and d.day = first_finish and finished < 0.6 * coalesce(tasks_per_request * d.requests, weekday_tasks)
        or is_steady and d.day = until and finished < 0.6 * tasks_per_request * d.requests
            and (d.service, d.day) not in (select (service, day) from published_outcomes_daily where result = 'pending')
        -- A service that was already at work spent these days on earlier tasks too, whose verdicts are not loaded.
        or d.day < first_finish and busy_days >= 2 * (first_finish - since)
            and (before.worked or d.requests * usual_under_way > 1.5 * usual_requests * under_way)
    )
