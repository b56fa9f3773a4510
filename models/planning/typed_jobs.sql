-- One row per job that was added in a form, newest first. Each is a load of its own.
from jobs
where load_id in (select id from loads where name = $load_name)
order by load_id desc
