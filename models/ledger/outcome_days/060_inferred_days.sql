-- One row a service and day that its outcomes cover, going by its tasks: from the first under way to the last, less
-- gaps of over `gap_days` and days whose verdicts are evidently missing.
-- needs: task_days
with active as (
    select *, sum(is_first::integer) over (partition by service order by day) as run
    from (
        select *, coalesce(day - lag(day) over (partition by service order by day) - 1 > $gap_days, true) as is_first
        from task_days
        where is_undeclared
    )
),
runs as (
    select service, min(day) as since, max(day) as until, min(day) filter (finished > 0) as first_finish
    from active
    group by service, run
),
-- Busy time saturates, so it must be nearer to the usual than a count of requests.
work as (
    select service, day, has_telemetry and usual_working_cost is not null as has_telemetry,
        coalesce(requests >= 0.25 * usual_requests, working_cost >= 0.5 * usual_working_cost, false) as worked
    from outcome_payers
    join usual_days using (service)
),
days as (
    select *, coalesce(20 * coalesce(under_way, 0) < usual_tasks, false) as is_thin,
        count(*) filter (not is_thin) over (partition by service order by day) as stretch
    from (select *, since + unnest(range(until - since + 1))::integer as day from runs)
    left join task_days using (service, day)
    left join usual_days using (service)
    left join work using (service, day)
)
select d.service, d.day
from days as d
left join work as before on before.service = d.service and before.day = d.since - 1
qualify not coalesce(
    is_thin and (d.worked or at_least = 30 and not coalesce(d.has_telemetry, false) and (
        count(*) filter (is_thin) over (partition by d.service, since, stretch) > 3 or d.day < first_finish
    ))
    -- A service that was already at work spent these days on earlier tasks too, whose verdicts are not loaded.
    -- Traces tell which part that is.
    or d.day < first_finish and before.worked and busy_days >= 2 * (first_finish - since)
        and d.service not in (select service from missing_verdicts),
    false
)
