-- One row per change that was added in a form, newest first. Each is a load of its own.
select load_id, time, service, what, "from", "to", note
from changes
where load_id in (select id from loads where name = $load_name)
order by load_id desc
