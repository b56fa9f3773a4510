-- By day, or by hour for pushes, which cover only the hours that their rows touch.
insert into raw.request_targets
select $load_id, min(start), max("end"), cluster, namespace, pod, workload, model, count(*), provider,
    fallback_provider, null as is_sampled
from raw.requests
where load_id = $load_id
group by date_trunc(if(starts_with($source, 'push:'), 'hour', 'day'), start),
    cluster, namespace, pod, workload, model, provider, fallback_provider
