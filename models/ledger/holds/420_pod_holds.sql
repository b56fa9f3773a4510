-- One row a pod's hold, loaded or derived.
-- view
select h.* replace (case when p.hold is null then h.caused_by else p.team end as caused_by)
from loaded_holds as h
left join preemptors as p using (hold)
union all by name
from session_holds
union all by name
from load_holds
