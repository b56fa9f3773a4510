-- A day's nodes settle it. Without them, it is raised only for a cluster that has never shown a GPU.
with idle as (
    select day, cluster, sum(gpu_cost) as cost
    from ledger_daily
    where state = 'idle' and in_period(day) and picked('clusters', cluster)
    group by all
),
with_gpus as (
    select day, cluster from ledger_daily where state <> 'idle' and (gpu_hours > 0 or gpu_cost > 0)
    union select day, cluster from nodes_daily
)
select 'warning' as severity, sum(cost) as cost, cluster as subject,
    format('{} is billed {:.2f} for idle GPUs {}, but none of its pods or known nodes has a GPU.',
        cluster, sum(cost)::double, day_range(min(day), max(day))) as message,
    'The ledger follows the bill. If the cluster has no GPUs, correct OpenCost''s GPU price and pull again. '
        || 'If it has some that nobody uses, load its assets.' as fix
from idle
anti join with_gpus using (day, cluster)
where (day, cluster) in (select (day, cluster) from idle_checks) or cluster not in (select cluster from with_gpus)
group by cluster
having sum(cost) >= 0.01
