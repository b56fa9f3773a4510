-- One row per day and workload with GPUs whose bill does not say when its pods lived, as in OpenCost's CSV export.
-- publish: by month, visible by workload
select p.day, p.cluster, p.workload, money(sum(p.cost)) as cost
from pod_windows as p
semi join (from bill_rows where start is null and gpu_hours > 0) as r
    on r.load_id = p.load_id and r.namespace = p.namespace and r.pod = p.pod
where p.gpu_hours > 0
group by all
