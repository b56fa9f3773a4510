-- One row per day, served workload and neighbour: GPU pods of the same owner and namespace that ran at the same time,
-- follow nothing, and have no requests or engine's metrics. They may be workers of an operator that is not known.
-- A neighbour whose GPUs are measured is most often a job, and counts only if its name or service ties it to the workload.
-- publish: by month, visible to admins
-- needs: published_serving_sources
with served as (
    select distinct day, window_start, cluster, namespace, owner, workload, service
    from priced
    where evidence in ('requests', 'metrics') and has_gpu
),
unexplained as (
    from priced as e
    where e.role = 'pod' and e.has_gpu and e.evidence in ('none', 'gpu') and not e.may_be_spare and not e.has_blind_gauge
        and coalesce(e.activity, e.gpu_activity, 1) > 0
),
pairs as (
    select distinct s.day, s.cluster, s.workload, u.workload as neighbour, u.service, u.pod_window, u.replica_cost as cost
    from unexplained as u
    join served as s using (window_start, cluster, namespace, owner)
    where if(
        u.is_serving,
        u.workload = s.workload and u.evidence = 'none',
        u.evidence = 'none' or u.service = s.service
            or starts_with(u.workload, regexp_replace(s.workload, '-(leader|head|master|main)$', '') || '-')
    )
)
select day, cluster, workload, neighbour, service, money(sum(cost)) as cost from pairs group by all
