select count(*) as replaced
from (from raw.requests where load_id = $load_id) as new
semi join (
    from raw.requests where load_id < $load_id and start <= $last_at and "end" >= $first_at
) as old
    on old.request_id = new.request_id
    and (old.sent_by[1] is not distinct from new.sent_by[1]
        or (new.sent_by is null and may_be_senders(old.sent_by, old.service, new.team, new.service)))
    and (old.start = new.start or (old.start < new."end" and new.start < old."end"))
