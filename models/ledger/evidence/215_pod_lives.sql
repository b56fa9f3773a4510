-- One row per pod window, and whether the pod's billed life begins or ends in it. A break of up to two
-- minutes is taken for OpenCost's sampling.
select pod_window, hash(day, cluster, namespace, pod) as pod_day, life_start, life_end,
    coalesce(lag(life_end) over in_order < life_start - interval 2 minute, true) as begins,
    coalesce(lead(life_start) over in_order > life_end + interval 2 minute, true) as ends
from billed
where role = 'pod' and life_start is not null
window in_order as (partition by cluster, namespace, pod order by life_start)
