-- The loads whose records without a task_id count, by day and service: the newest of its source that replaces, and
-- those that add to it. The same file counts once.
-- needs: outcome_loads
select o.day, o.service, o.load_id
from outcome_loads as o
join raw.loads as l on l.id = o.load_id
where o.unnamed_records > 0
qualify l.id >= coalesce(max(l.id) filter (where not l.adds) over (partition by o.day, o.service, l.source), 0)
    and l.id = max(l.id) over (partition by o.day, o.service, l.source, coalesce(l.digest, l.id::varchar))
