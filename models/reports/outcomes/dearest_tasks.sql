-- The tasks whose requests cost most over their whole lives.
select service, task_id, task_type, coalesce(finished_at, max(last_at)) as finished_at,
    coalesce(result, 'pending') as result, coalesce(attempts, 1) as attempts,
    sum(cost) as cost, sum(retry_cost) as retry_cost
from task_work as w
where list_contains($services::varchar[], service)
    and (in_period(finish_day) or in_period(day) and service not in (select service from outcome_loads))
group by service, task_id, task_type, w.finished_at, w.result, w.attempts
order by cost desc, service, task_id
limit $limit
