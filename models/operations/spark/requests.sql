-- Runs on Spark. One row a request, with its target as the warehouse numbers it.
select l.*, t.target, cast(null as varchar) as task_id
from logs as l
join known_targets as t on t.cluster is not distinct from l.cluster and t.namespace is not distinct from l.namespace
    and t.pod is not distinct from l.pod and t.workload is not distinct from l.workload
    and t.model is not distinct from l.model
where l.provider is null and coalesce(l.handled_as, 'untimed') = 'untimed'
