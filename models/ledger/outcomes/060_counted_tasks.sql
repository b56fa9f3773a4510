-- One row a record without a task_id, from the newest load of its source, service and day that replaces, and
-- those that add to it. The same file counts once.
-- needs: raw.outcomes
with newest as (
    select o.day, o.service, o.load_id
    from outcome_loads as o
    join raw.loads as l on l.id = o.load_id
    where o.unnamed_records > 0
    qualify l.id >= coalesce(max(l.id) filter (where not l.adds) over (partition by o.day, o.service, l.source), 0)
        and l.id = max(l.id) over (partition by o.day, o.service, l.source, coalesce(l.digest, l.id::varchar))
)
select service, tasks, tasks as attempts, moment, started_at, task_type, customer, value * tasks as value, is_undeclared,
    reading(
        passed, is_on_time(on_time, finished_at, deadline, latency_ms, deadline_ms), needs_min_score, false
    ) as reading,
    latency_ms::decimal(28, 3) * tasks::decimal(38, 0) as latency_ms,
    review_minutes::decimal(38, 6) as review_minutes
from (from dated_records where task_id is null)
semi join newest using (day, service, load_id)
