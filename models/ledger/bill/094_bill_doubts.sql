-- One row a day, workload and doubt about its part of the bill, with the cost concerned.
-- publish: by month, visible to admins
select day, cluster, workload, case when role = 'idle' then 'negative_idle' else 'negative_cost' end as doubt,
    money(sum(least(cost, gpu_cost, 0))) as cost, count(*) as windows
from pod_windows
where has_negative_cost
group by all
union all
select day, cluster, workload, 'null_cost', null, count(*)
from pod_windows
where has_null_cost
group by all
union all
select day, cluster, workload, 'gpu_without_cost', null, count(*)
from priced_pods
where is_unpriced
group by all
union all
select day, cluster, null, 'no_idle', null, count(distinct window_start)
from pod_windows
group by day, cluster
having not bool_or(role = 'idle')
