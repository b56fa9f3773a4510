-- One row per day, workload, and team and service that an admin's requests or holds name on it, as they spell them.
-- publish: by month, visible to admins
select day, workload, t.team, t.service
from traffic as t
join (select distinct workload_window, day, workload from evidence) using (workload_window)
where t.is_certain and t.is_from_team is not true
union
select day, found_workload, team, service from hold_pieces where fits = 1 and sent_by is null and not derived
