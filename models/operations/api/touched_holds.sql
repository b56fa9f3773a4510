-- The teams and services of the stored holds that a load replaces.
select distinct old.team, old.service
from raw.holds as new
join raw.holds as old using (hold_id, pod)
where new.load_id = $load_id and old.load_id < $load_id
