-- One row a request that ran on our GPUs.
-- view
select *, hash(cluster, namespace, pod, workload, model) as target
from (
    from raw.requests anti join repeated_ids using (request_id) where start <= $end and "end" >= $start
    union all by name
    from merged_requests
)
where pod is not null or model is null or model not in (select model from model_routes where pattern = 'external')
