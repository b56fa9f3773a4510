-- A result that an admin loaded and that a team's load would change. It may repeat one, or complete a pending one.
with new as (from raw.outcomes where load_id = $load_id),
this as (from raw.loads where id = $load_id),
-- Loads from before format 3 have no `sent_by`, so the sender's own are told by name.
theirs as (
    select o.*, l.source
    from raw.outcomes as o
    join raw.loads as l on l.id = o.load_id
    where o.sent_by is null and l.loaded_by <> (select loaded_by from this)
)
select 'task_id ' || new.task_id as row
from new
join theirs as old on old.task_id = new.task_id and coalesce(old.attempt, 1) = coalesce(new.attempt, 1)
    and service_of(old.service) = service_of(new.service) and old.trial is not distinct from new.trial
where (coalesce(old.verdict <> 'pending', old.score is not null)
        and (new.verdict, new.score, new.finished_at) is distinct from (old.verdict, old.score, old.finished_at))
    or new.latency_ms <> old.latency_ms or new.deadline <> old.deadline or new.review_minutes <> old.review_minutes
    or new.value <> old.value or new.customer <> old.customer
    or (new.on_time is distinct from old.on_time and new.on_time is not null
        and (old.on_time is not null or old.latency_ms is not null or old.deadline is not null))
union all
select 'the count for ' || new.service
from (from new where task_id is null) as new
join (from theirs where task_id is null) as old on service_of(old.service) = service_of(new.service)
    and timezone($timezone, coalesce(old.finished_at, old.started_at) at time zone 'UTC')::date
        = timezone($timezone, coalesce(new.finished_at, new.started_at) at time zone 'UTC')::date
join this on this.source = old.source and not this.adds
limit 1
