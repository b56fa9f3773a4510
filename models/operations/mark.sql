insert into raw.marks
select coalesce(max(id), 0) + 1, $action, $topic, $team, $service, $day, $kinds, $until, $note, $now, $actor,
    $subject, $advice, $made_at, $load_id
from raw.marks
