-- One row a day, service, task type and result, with how many tasks counted so.
-- `billed_in` lists the clusters that had a bill when they finished; `needs` is what a pending task lacks.
-- publish: by month, visible by service
with tasks as (
    select t.*, 1 as tasks, w.task_id is not null as is_traced
    from named_tasks as t
    left join (select distinct service, task_id from task_work) as w using (service, task_id)
    union all by name
    from counted_tasks
)
select day, service, task_type, billed_in,
    case when reading like 'needs%' then 'pending' else reading end as result,
    case when reading like 'needs%' then reading[7:] end as needs,
    sum(tasks)::bigint as tasks,
    sum(attempts)::bigint as attempts,
    count(*) filter (where is_traced) as traced_tasks,
    coalesce(sum(tasks) filter (where latency_ms is not null), 0)::bigint as timed_tasks,
    sum(latency_ms) as latency_ms,
    sum(review_minutes) as review_minutes
from tasks
group by day, service, task_type, billed_in, reading
