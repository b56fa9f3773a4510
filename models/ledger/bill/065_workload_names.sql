-- One row per day, workload and full name that finds it: its own, and those of its pods' controllers.
-- publish: by month, visible by workload
select distinct day, cluster, namespace, workload, name
from (select distinct day, cluster, namespace, workload, controller_workload from pod_windows where pod is not null),
    unnest([workload, controller_workload]) as names (name)
