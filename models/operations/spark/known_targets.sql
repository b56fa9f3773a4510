-- One row a target that the logs name and that runs on our GPUs.
select *, hash(cluster, namespace, pod, workload, model) as target
from named_in_logs
where pod is not null or model is null or model not in (select model from model_routes where pattern = 'external')
