insert into raw.alert_marks
select coalesce(max(id), 0) + 1, $action, $topic, $team, $service, $day, $kinds, $until, $note, $now, $actor
from raw.alert_marks
