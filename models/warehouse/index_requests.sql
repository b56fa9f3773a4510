insert into raw.request_targets
select $load_id, min(start), max("end"), cluster, namespace, pod, workload, model, count(*), provider
from raw.requests
where load_id = $load_id
group by start::date, cluster, namespace, pod, workload, model, provider
