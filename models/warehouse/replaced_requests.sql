select count(*) as replaced
from (from raw.requests where load_id = $load_id) as new
semi join (
    from raw.requests where load_id < $load_id and start <= $last_at and "end" >= $first_at
) as old
    on old.request_id = new.request_id
    and (old.start = new.start or (old.start < new."end" and new.start < old."end"))
