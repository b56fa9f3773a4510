-- One row per day, task and paying team. `cost` is working and API cost, of which `retry_cost` went on later attempts
-- and repeated failed calls. `result` is null without an outcome.
-- publish: by day, visible by team
-- view
-- needs: published_steps
with work as (
    select day, team, service, task_id, min(task_type) as task_type, min(result) as result,
        arg_max(customer, (cost, customer)) as customer, sum(retry_cost) as retry_cost
    from task_work
    group by all
),
summed as (
    select day, team, service, task_id, min(start) as start, max("end") as "end", count(*) filter (kind <> 'wait') as steps,
        sum(calls)::bigint as calls, sum(unpriced_calls)::bigint as unpriced_calls, money(sum(cost)) as cost,
        if(count(held_cost) = count(*), money(sum(held_cost)), null) as held_cost,
        if(count(gpu_seconds) = count(*), sum(gpu_seconds::decimal(24, 9))::double, null) as gpu_seconds,
        if(count(held_cost) = count(*), sum(held_gpu_seconds::decimal(24, 9))::double, null) as held_gpu_seconds
    from published_steps
    where day between $first_day and $last_day and task_id is not null
    group by all
)
select day, team, service, task_id, task_type, customer, result, start, "end", steps, calls, unpriced_calls, cost,
    money(coalesce(retry_cost, 0)) as retry_cost, held_cost, gpu_seconds, held_gpu_seconds
from summed
left join work using (day, team, service, task_id)
