-- An id in a team's load that an admin has already loaded for the same work.
with new as (from raw.requests where load_id = $load_id)
select 'request_id ' || new.request_id as row
from new
join raw.requests as old on old.request_id = new.request_id
    and (old.start = new.start or (old.start < new."end" and new.start < old."end"))
where old.sent_by is null and old."end" >= (select min(start) from new)
    and may_be_senders(new.sent_by, new.service, old.team, old.service)
limit 1
