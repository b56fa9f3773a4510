-- One row per busy service and day of the week that it has seen twice. On a day of rest it finishes under half as many
-- tasks, and on a silent one next to none. `is_steady`: it seldom skips this day, or any other working day.
-- needs: usual_days
with days as (
    select *, 20 * finished >= usual_tasks as is_kept, is_kept and day > first_finish and day < until as is_whole
    from spanned_days
    join usual_days using (service)
    left join outcome_payers using (service, day)
    where day >= first_finish
),
weekdays as (
    select service, isodow(day) as weekday, count(*) as days, count(*) filter (is_kept) as kept,
        2 * median(finished) < usual_tasks as is_rest, 20 * median(finished) < usual_tasks as is_silent,
        median(finished) filter (is_whole) as weekday_tasks,
        median(finished / nullif(requests, 0)) filter (is_whole) as tasks_per_request
    from days
    group by service, weekday, usual_tasks
    having days >= 2
)
select service, weekday, is_rest, is_silent, weekday_tasks, tasks_per_request,
    not is_rest and days >= 3 and sum(kept) over alike >= 0.7 * sum(days) over alike as is_steady
from weekdays
window alike as (partition by service, is_rest)
