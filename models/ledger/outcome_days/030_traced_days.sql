-- One row per service and day with traced tasks, and how many of those have no outcome record. Months in which under
-- half of the graded tasks are traced have no rows, since the two sides then use different ids.
-- needs: published_task_work_daily
with traced as (
    select service, day, if(result is null, tasks, 0) as unrecorded, 0 as graded from published_task_work_daily
    union all
    select service, finish_day, 0, tasks from published_task_work_daily where is_graded(result, needs)
),
days as (select service, day, sum(unrecorded) as unrecorded, sum(graded) as graded from traced group by all),
graded as (
    select service, day, sum(tasks) as tasks from published_outcomes_daily where is_graded(result, needs) group by all
)
select service, day, unrecorded::bigint as unrecorded
from days
left join graded as g using (service, day)
window month as (partition by service, date_trunc('month', day)), history as (partition by service)
qualify coalesce(
    sum(days.graded) over month / nullif(sum(g.tasks) over month, 0),
    sum(days.graded) over history / nullif(sum(g.tasks) over history, 0),
    1
) >= 0.5
