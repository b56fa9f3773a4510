-- One row a record without a task_id, from the newest load of its source, service and day.
with newest as (
    select o.day, o.service, max(o.load_id) as load_id
    from outcome_loads as o
    join raw.loads as l on l.id = o.load_id
    where o.unnamed_records > 0
    group by o.day, o.service, l.source
)
select day, billed_in, service, task_type, reading, tasks, tasks as attempts,
    latency_ms::decimal(28, 3) * tasks::decimal(38, 0) as latency_ms,
    review_minutes::decimal(38, 6) as review_minutes
from (from dated_records where task_id is null)
semi join newest using (day, service, load_id)
