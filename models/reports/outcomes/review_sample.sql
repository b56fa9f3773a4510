-- Graded tasks that the most trusted grader has not seen. The order is that of a hash, so it is random and repeatable.
select service, task_id, attempt, finished_at, task_type
from task_results
where in_period(day) and picked('services', service) and task_id is not null and result <> 'pending' and not is_reviewed
order by md5(service || task_id)
limit $size
