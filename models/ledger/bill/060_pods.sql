-- One row per pod and day. Requests, holds and metrics find their pod by name among these.
-- `replica_seconds` add up to the time for which replicas lived: each one's longest-lived pod has it all.
-- publish: by month, visible by workload
select day, cluster, namespace, pod, workload,
    arg_min(owner, window_start) as owner,
    arg_min(service, window_start) as service,
    max(gpu_model) as gpu_model,
    min(life_start) as first_seen,
    max(life_end) as last_seen,
    coalesce(sum(micros(life_start, life_end)), 0) / 1e6 as seconds,
    money(sum(cost)) as cost,
    money(sum(gpu_cost)) as gpu_cost,
    money(sum(gpu_hours)) as gpu_hours,
    case
        when row_number() over (partition by day, workload, max(replica) order by seconds desc, pod) = 1
            and not bool_or(is_helper) then seconds
        else 0
    end as replica_seconds
from pod_windows
where pod is not null
group by day, cluster, namespace, pod, workload
