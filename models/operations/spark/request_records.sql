-- Runs on Spark. One row per record, with its target as the warehouse numbers it.
select l.*, null as sent_by, cast(null as bigint) as call, t.target,
    l.provider is not null or coalesce(t.is_external, false)
        or (l.fallback_provider is not null and not coalesce(t.is_ours, false)) as is_hosted
from logs as l
left join known_targets as t on t.cluster is not distinct from l.cluster and t.namespace is not distinct from l.namespace
    and t.pod is not distinct from l.pod and t.workload is not distinct from l.workload
    and t.model is not distinct from l.model
