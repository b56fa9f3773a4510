-- One row per day and target: the pod, workload or model that requests name, with what narrows it.
-- needs: raw.request_targets, merged_requests
select distinct d.day, hash(cluster, namespace, pod, workload, model) as target,
    cluster, namespace, pod, workload, model
from (from raw.request_targets union all by name from merged_requests) as t
join days as d on t.start < d.day_end and t."end" >= d.day_start
where t.start <= $end and t."end" >= $start and t.provider is null
