-- One row per compacted day and pod: its workload and cost when it was compacted, beside today's.
select k.*, p.workload as workload_now, p.owner as owner_now, p.service as service_now,
    p.cost as cost_now, p.gpu_hours as gpu_hours_now
from raw.compacted_pods as k
join published_pods as p using (day, cluster, namespace, pod)
where day between $first_day and $last_day
qualify rank() over (partition by day, cluster, namespace, pod, k.workload order by p.workload <> k.workload) = 1
