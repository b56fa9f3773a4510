-- The tasks whose requests cost most.
select service, task_id, task_type, finished_at, result, attempts, sum(cost) as cost, sum(retry_cost) as retry_cost
from task_work
where in_period(day) and list_contains($services::varchar[], service)
group by all
order by cost desc, service, task_id
limit $limit
