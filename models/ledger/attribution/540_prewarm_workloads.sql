-- One row per pre-warm, with its workload, owner and rate. A pod too brief to be billed has them from the
-- workload that the hold names, as that was billed on its day or the latest of the six before.
-- needs: holds
with prewarms as (
    select hold, min(pods[1]) as pod, min(start) as start, any_value(cluster) as cluster,
        any_value(namespace) as namespace, any_value(named_workload) as named, min(day) as day,
        arg_min(workload, day) as found_workload, min(day) filter (where fits = 1) as found_day
    from holds
    where kind = 'prewarm'
    group by hold
),
workloads as materialized (
    select day, cluster, namespace, workload, min(owner) as owner, min(service) as service,
        sum(cost) / nullif(sum(round(replica_seconds * 1e6)::bigint), 0) as cost_per_micro,
        sum(cost) / nullif(sum(gpu_hours), 0) / 3600e6 as cost_per_gpu_micro
    from published_pods
    where day between $first_read_day - $lookback and $last_read_day
    group by all
),
by_name as (
    select distinct p.hold, w.*
    from prewarms as p
    join published_workload_names as n on string_split(p.named, '/')[-1] = string_split(n.name, '/')[-1]
        and names_workload(p.named, n.name)
    join workloads as w on w.day = n.day and w.workload = n.workload and w.day between p.day - $lookback and p.day
        and coalesce(p.cluster, w.cluster) = w.cluster and coalesce(p.namespace, w.namespace) = w.namespace
    where p.found_workload is null
    qualify count(distinct w.workload) over (partition by p.hold) = 1 and w.day = max(w.day) over (partition by p.hold)
),
by_pod as (
    select p.hold, w.* replace (coalesce(b.owner, own.owner) as owner, coalesce(b.service, own.service) as service)
    from prewarms as p
    join workloads as w on w.workload = p.found_workload and w.day = p.found_day
    join published_pods as own on own.day = w.day and own.workload = w.workload and own.pod = p.pod
    left join billed as b on b.workload = w.workload and b.pod = p.pod
        and p.start >= b.window_start and p.start < b.window_end
)
select * exclude (day) from (from by_pod union all by name from by_name)
