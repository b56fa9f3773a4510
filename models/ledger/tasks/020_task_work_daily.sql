-- The work on tasks, summed without the tasks. Each is counted in `tasks` on its first day.
-- publish: by month, visible by team
-- needs: task_work
select day, finish_day, cluster, team, service, task_type, result, needs, count(*) filter (is_first) as tasks,
    money(sum(cost)) as cost, money(sum(retry_cost)) as retry_cost
from task_work
group by all
