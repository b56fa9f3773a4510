-- One row a service and task type: the working cost of the requests that name its tasks.
select service, task_type as type, sum(cost) as cost
from task_work_daily
semi join outcome_coverage using (service, day)
where in_period(day) and picked('services', service)
group by all
