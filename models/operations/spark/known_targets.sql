-- One row per target that the logs name, and whether `[models]` says that an outside provider answers it.
select distinct hash(cluster, namespace, pod, workload, model) as target, cluster, namespace, pod, workload, model,
    coalesce(pod is null and model in (select model from routed_models where pattern = 'external'), false) as is_external,
    coalesce(pod, workload) is not null or model in (select model from routed_models)
        or model in (select model from published_model_workloads) as is_ours
from named_in_logs
