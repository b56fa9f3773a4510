-- One row per job or change that was added in a form, newest first. Each is a load of its own.
with entries as (
    select load_id, job_id as name, earliest_start as time from jobs
    union all
    select load_id, service || ': ' || what, time from changes
)
select load_id, entries.name, time
from entries join loads on loads.id = load_id
where loads.name = $load_name
order by load_id desc
