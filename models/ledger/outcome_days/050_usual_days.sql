-- One row per service that usually finishes `at_least` 30 tasks a day, or fewer on many days, with what such a day
-- is like. A few stray verdicts do not make it a small service, nor one bulk day a large one.
-- needs: task_days
select service, at_least, count(*) filter (finished >= at_least) as busy_days,
    median(finished) filter (finished >= at_least) as usual_tasks,
    median(under_way) filter (finished >= at_least) as usual_under_way,
    median(requests) filter (finished >= at_least) as usual_requests,
    median(working_cost) filter (finished >= at_least) as usual_working_cost
from task_days
left join outcome_payers using (service, day)
cross join (values (30, 1), (10, 7), (5, 14)) as sizes(at_least, min_days)
where finished > 0
group by service, at_least, min_days
having busy_days >= min_days
    and (2 * busy_days >= count(*) or sum(finished) filter (finished >= at_least) >= 0.8 * sum(finished))
qualify at_least = max(at_least) over (partition by service)
