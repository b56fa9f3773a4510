-- The teams and services of the stored requests that a load merges with.
with new as (from raw.requests where load_id = $load_id)
select distinct old.team, old.service
from new
join raw.requests as old on old.request_id = new.request_id and old.start <= new."end" and old."end" >= new.start
where old.load_id < $load_id and old."end" >= (select min(start) from new)
