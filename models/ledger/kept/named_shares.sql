-- One row a pod's window, state and claimant.
-- view
select pod_window, unnest(shares, max_depth := 2) from evidence
union all by name
select pod_window, if(gpu_hours <> 0 or gpu_cost <> 0, 'unmeasured', 'general') as state, 3600000000000 as weight
from evidence
where shares is null
