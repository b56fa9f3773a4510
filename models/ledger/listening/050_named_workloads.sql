-- One row a day, load of requests and workload that it names.
-- publish: by month, visible to admins
select distinct day, load_id, w.workload
from load_targets
join target_workloads as w using (day, target)
where w.is_certain
