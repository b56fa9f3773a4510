-- One row per service: its cost in view, and how much of its working cost on the days that outcomes cover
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
        sum(unmeasured) as unmeasured, sum(money(busy) * c.share) as covered
    from lines
    left join outcome_coverage as c using (day, service)
    group by all
),
traced as (
    select service, sum(cost) filter (where result is not null) as traced,
        sum(cost) filter (where result = 'verified') as verified,
        sum(cost) filter (where result = 'late') as late,
        sum(cost) filter (where result = 'failed') as failed
    from task_work_daily
    semi join outcome_coverage using (service, day)
    where in_view(day, cluster, team, service)
    group by all
),
unnamed as (
    select service, greatest(sum(cost * share), 0) as unnamed
    from unnamed_work
    join outcome_coverage using (day, service)
    where in_view(day, cluster, team, service)
    group by all
)
from spend left join traced using (service) left join unnamed using (service)
