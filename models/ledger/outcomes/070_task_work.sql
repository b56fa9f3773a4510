-- One row a task, payer and day of work: the working cost of the requests that name the task, from six
-- days before it counts to the day after. A retry's are those that started once the first attempt had ended.
-- publish: by day, visible by team
select t.day, t.service, t.task_id, t.task_type, t.moment as finished_at, t.attempts,
    case when t.reading like 'needs%' then 'pending' else t.reading end as result,
    r.day as work_day, r.cluster, r.team,
    money(sum(r.cost)) as cost,
    money(coalesce(sum(r.cost) filter (where r.started_at >= t.retried_from), 0)) as retry_cost
from published_task_requests as r
join named_tasks as t on t.task_id = r.task_id and t.service = r.service
where r.day between t.day - $lookback and t.day + 1
group by all
