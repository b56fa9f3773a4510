-- One row per day, service and customer, with their part of the service's whole cost. Work that names no customer keeps
-- its part. `team` is null where several teams pay for the service, so that none sees the others' money.
-- publish: by day, visible by team
-- needs: customer_work
with services as (
    select day, service, if(min(team) = max(team), min(team), null) as team, sum(cost) as cost, sum(working_cost) as work
    from published_payer_days
    semi join customer_work using (day, service)
    where cost is not null
    group by day, service
),
weighed as (
    select *, greatest(work, 0) as weight, sum(weight) over (partition by day, service) as named,
        sum(weight) over (partition by day, service order by customer rows unbounded preceding) as running
    from customer_work
),
-- Calls are rounded one by one, so a remainder that small is nobody's work.
totals as (select w.*, s.team, s.cost, if(s.work > named * 1.000001, s.work, named) as total from weighed as w join services as s using (day, service))
select day, team, service, customer, ungraded_tasks, if(total > 0, part(money(cost), running, weight, total), money(0)) as cost,
    coalesce(pending_work::double / nullif(work, 0), 0) as pending_share
from totals
