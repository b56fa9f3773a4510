-- One row per mark on an alert, oldest first.
select action, topic, team, service, day, kinds, until, note, marked_at, marked_by
from marks
where advice is null
order by id
