-- One row a follower's window and lead.
select f.pod_window, l.pod_window as lead_window, f.lead.follows, f.lead.part
from (select pod_window, unnest(leads) as lead from placed) as f
join places as l on l.window_start = f.lead.window_start and l.cluster = f.lead.cluster and l.place = f.lead.place
    and l.namespace is not distinct from f.lead.namespace
