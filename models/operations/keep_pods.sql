insert into raw.compacted_pods by name
select day, cluster, namespace, pod, workload, cost, gpu_hours
from published_pods
semi join published_usage_pods using (day, cluster, namespace, pod)
where day >= $since and day < $until;

insert into raw.compacted_currencies
select upper(currency), min(day) from published_usage_api_calls where cost <> 0 and day >= $since and day < $until group by all
