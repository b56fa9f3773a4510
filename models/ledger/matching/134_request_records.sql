-- One row per request, its records merged. `is_hosted`: an outside provider answered it.
-- `call` is a key for one that names a task or a step, which is then priced by itself.
-- view
select r.*, hash(cluster, namespace, pod, workload, r.model) as target,
    if(coalesce(task_id, step) is null, null, hash(request_id, trace_id, start, "end", pod, task_id, step, team)) as call,
    is_hosted_call(provider, fallback_provider, pod, workload, routed.is_external, engine_model is not null) as is_hosted
from (
    from raw.requests anti join repeated_ids using (request_id) where start <= $end and "end" >= $start
    union all by name
    from merged_requests
) as r
left join (select model, bool_or(pattern = 'external') as is_external from routed_models group by all) as routed
    on routed.model = r.model
left join engine_models on engine_model = r.model and quarter_number = epoch_us(r.start) // 900000000
