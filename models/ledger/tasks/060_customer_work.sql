-- One row per day, service and customer: the working and API cost that names them, the part of it whose verdict is
-- pending, and their tasks that have no outcome record.
-- needs: task_work, published_task_costs, published_api_task_costs
with untasked as (from published_task_costs union all by name from published_api_task_costs)
select day, service, customer, sum(cost) as work, coalesce(sum(cost) filter (result = 'pending'), 0) as pending_work,
    count(*) filter (is_first and result is null) as ungraded_tasks
from (
    select day, service, customer, cost, result, is_first from task_work
    union all by name
    select day, service, customer, money(cost) as cost from untasked where task_id is null and day between $first_day and $last_day
)
where customer is not null
group by all
