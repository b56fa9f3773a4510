-- One row a service: its cost in view, and how much of its working cost on the days that outcomes cover
-- is traced by task_id to each result, or names no task.
with lines as (
    select day, service, sum(cost) as billed,
        sum(cost) filter (where state <> 'idle') as allocated,
        sum(cost) filter (where family in ('working', 'hosted_api')) as busy,
        sum(cost) filter (where state in ('unmeasured', 'general')) as unmeasured
    from ledger_daily
    where in_view(day, cluster, team, service)
    group by all
),
spend as (
    select service, sum(billed) as billed, sum(allocated) as allocated, sum(busy) as busy,
        sum(unmeasured) as unmeasured, sum(busy) filter (where c.day is not null) as covered
    from lines
    left join outcome_coverage as c using (day, service)
    group by all
),
traced as (
    select w.service, sum(cost) as traced, sum(retry_cost) as retries,
        sum(cost) filter (where result = 'verified') as verified,
        sum(cost) filter (where result = 'late') as late,
        sum(cost) filter (where result = 'failed') as failed
    from task_work_daily as w
    semi join outcome_coverage as c on c.service = w.service and c.day = w.work_day
    where in_view(work_day, cluster, team, w.service)
    group by all
),
unnamed as (
    select service, greatest(sum(cost), 0) as unnamed
    from unnamed_work
    semi join outcome_coverage using (day, service)
    where in_view(day, cluster, team, service)
    group by all
)
from spend left join traced using (service) left join unnamed using (service)
