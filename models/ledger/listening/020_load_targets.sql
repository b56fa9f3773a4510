-- One row per load, day and target: the pod, workload or model that requests name, with what narrows it.
-- needs: raw.request_targets
select distinct t.load_id, d.day, hash(cluster, namespace, pod, workload, model) as target,
    cluster, namespace, pod, workload, model, t.start, t."end", t.is_sampled
from raw.request_targets as t
join days as d on t.start < d.day_end and t."end" >= d.day_start
where t.start <= $end and t."end" >= $start and t.provider is null
