-- One row per time that an admin acknowledged or muted an alert, accepted or dismissed a recommendation, or reopened either.
-- publish: whole, visible by team
select * replace (team_of(team) as team, service_of(service) as service),
    coalesce(load_id in (select id from raw.loads where undone_at is not null), false) as is_undone
from raw.marks
