-- One row a request, its records merged. `is_hosted`: an outside provider answered it.
-- view
select *, hash(cluster, namespace, pod, workload, model) as target,
    provider is not null
        or (pod is null and model is not null and model in (select model from routed_models where pattern = 'external'))
        as is_hosted
from (
    from raw.requests anti join repeated_ids using (request_id) where start <= $end and "end" >= $start
    union all by name
    from merged_requests
)
