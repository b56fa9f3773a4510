-- The work on tasks, summed without the tasks.
-- publish: by month, visible by team
select day, work_day, cluster, team, service, task_type, result,
    money(sum(cost)) as cost, money(sum(retry_cost)) as retry_cost
from task_work
group by all
