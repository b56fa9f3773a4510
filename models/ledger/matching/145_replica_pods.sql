-- One row per day and pod of a replica of several pods. Its leads are the pods that are named, else its leader.
-- With neither, the first stands in if requests need a pod to find, and otherwise each stands for itself.
with members as (
    select day, cluster, namespace, workload, pod, max(replica) as replica, bool_or(is_leader) as is_leader,
        bool_or(has_spares) as has_spares, bool_or(gpu_hours > 0) as has_gpu
    from billed
    where role = 'pod'
    group by day, cluster, namespace, workload, pod
    qualify count(*) over (partition by day, workload, max(replica)) > 1
),
requested as (select day, workload from published_coverage union select day, workload from target_workloads),
led as (
    select m.*, coalesce(n.by_request, false) as by_request,
        case
            when count(n.pod) over same > 0 then n.pod is not null
            when bool_or(m.is_leader) over same then m.is_leader
            else requested.workload is null or m.pod = min(m.pod) over same
        end as is_lead
    from members as m
    left join named_pods as n using (day, workload, pod)
    left join requested using (day, workload)
    window same as (partition by m.day, m.workload, m.replica)
)
select day, cluster, namespace, workload, replica, pod, is_lead,
    has_spares and has_gpu and not is_lead and bool_or(is_lead and has_gpu) over same as may_be_spare,
    is_lead and not by_request and bool_or(by_request) over same as is_passed_over
from led
window same as (partition by day, workload, replica)
