-- One row per day and pod that a request or a running-requests gauge names.
-- needs: target_workloads, raw.sweeps, metric_origins
with names as (
    select day, workload, pod, true as by_request from target_workloads where pod is not null and is_certain
    union all
    select d.day, s.workload, s.pod, true
    from raw.sweeps as s
    join days as d on s.window_start >= d.day_start and s.window_start < d.day_end
    where s.part = 'named'
    qualify s.load_id = max(s.load_id) over (partition by s.workload, s.window_start)
    union all
    select p.day, p.workload, p.pod, false
    from metric_origins as o
    join published_pods as p on p.day = o.day and hash(p.day, p.cluster, p.namespace, p.pod) = o.pod_day
    where o.signal in ('running', 'busy_seconds', 'busy_microseconds') and o.samples > 0
)
select day, workload, pod, bool_or(by_request) as by_request from names group by all
