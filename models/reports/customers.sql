-- One row per customer, loss-makers first, and last the cost and tasks that name none.
-- A margin sets value against the cost of the same work, so it leaves out what is still `awaiting` a verdict.
with named as (
    select service, task_id, arg_max(customer, (cost, customer)) as customer
    from task_work
    where in_period(finish_day) and picked('services', service) and customer is not null
    group by all
),
results as materialized (
    select service, coalesce(r.customer, named.customer) as customer, sum(tasks) as tasks,
        sum(tasks) filter (result = 'verified') as verified, sum(tasks) filter (result <> 'pending') as graded,
        sum(money(value)) filter (result = 'verified') as value, count(value) as valued,
        count(*) filter (result = 'verified' and value is null) as unvalued
    from task_results as r
    left join named using (service, task_id)
    semi join outcome_coverage using (day, service)
    where in_period(day) and picked('services', service) and not list_contains($partial::varchar[], service)
    group by all
),
valued as (select distinct service from results where valued > 0),
costs as materialized (
    select service, customer, sum(ungraded_tasks) as ungraded, sum(cost) as cost,
        sum(money(cost * (1 - coalesce(c.share, 0) * (1 - pending_share)))) filter (service in (from valued)) as awaiting
    from customer_days
    left join outcome_coverage as c using (day, service)
    where in_period(day) and picked('services', service) and not list_contains($partial::varchar[], service)
    group by all
),
parts as (
    select coalesce(r.service, c.service) as of_service, coalesce(r.customer, c.customer) as customer,
        r.* exclude (service, customer), c.* exclude (service, customer), of_service in (from valued) as is_valued,
        -- Where only some tasks are graded or valued, their sum is not the customer's.
        of_service in (from valued) and (list_contains($uncounted::varchar[], of_service) or unvalued > 0) as is_unknown
    from results as r
    full join costs as c on c.service = r.service and c.customer = r.customer
    union all by name
    select (select sum(cost) from ledger_daily where in_period(day) and picked('services', service))
        - coalesce((select sum(cost) from costs), 0) as cost
),
customers as (
    select customer, (coalesce(sum(tasks), 0) + coalesce(sum(ungraded), 0))::bigint as tasks,
        if(count(parts.tasks) > 0, coalesce(sum(verified), 0), null)::bigint as verified,
        if(customer is null, coalesce(sum(cost), 0), sum(cost)) as cost, coalesce(sum(awaiting), 0) as cost_awaiting_outcomes,
        bool_or(cost is null and is_valued) is true as lacks_cost,
        if(sum(graded) filter (is_valued) > 0 and bool_or(is_unknown) is not true, coalesce(sum(value), 0), null) as value
    from parts
    group by customer
)
select customer, tasks, verified, cost, cost_awaiting_outcomes, value,
    if(customer is null or lacks_cost, null, value - cost + cost_awaiting_outcomes) as margin
from customers
where (customer is not null or cost <> 0 or tasks > 0) and coalesce(contains(lower(customer), lower($search)), $search = '')
order by customer is null, margin nulls last, cost desc nulls last, customer
limit $limit
