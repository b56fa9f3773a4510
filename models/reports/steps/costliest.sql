-- The tasks whose work and held GPUs cost most in the period.
select service, task_id, min(start) as start, min(result) as result, sum(cost) as cost, sum(held_cost) as held_cost
from tasks
where in_period(day) and picked('teams', team) and picked('services', service)
group by all
order by sum(cost) + coalesce(sum(held_cost), 0) desc, service, task_id
limit $limit
