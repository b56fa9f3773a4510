-- One row per service and task type: its traced tasks, and the working cost of their requests.
select w.service, task_type as type, sum(tasks)::bigint as tasks, sum(cost) as cost
from task_work_daily as w
semi join outcome_coverage as c on c.service = w.service and c.day = w.finish_day
where in_period(finish_day) and picked('services', w.service)
group by all
