-- One row a pod's window, and whether the pod's billed life begins or ends in it. A break of up to two
-- minutes is taken for OpenCost's sampling.
select pod_window, hash(day, cluster, namespace, pod) as pod_day, life_start, life_end,
    coalesce(lag(life_end) over in_order < life_start - interval 2 minute, true) as begins,
    coalesce(lead(life_start) over in_order > life_end + interval 2 minute, true) as ends
from (
    select b.* replace (coalesce(w.whole_start, b.life_start) as life_start, coalesce(w.whole_end, b.life_end) as life_end)
    from billed as b
    left join whole_lives as w using (pod_window)
    where b.role = 'pod' and b.life_start is not null
)
window in_order as (partition by cluster, namespace, pod order by window_start)
