-- An id in a team's load that an admin has already loaded for the same work.
select 'hold_id ' || hold_id as row
from raw.holds as new
join raw.holds as old using (hold_id, pod)
where new.load_id = $load_id and old.sent_by is null
    and may_be_senders(new.sent_by, new.service, old.team, old.service)
limit 1
