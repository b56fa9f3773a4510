insert into raw.devices
select load_id, min(time), max(time), cluster, namespace, pod, series
from raw.metrics
where load_id = $load_id and list_contains($gauges, name)
group by load_id, date_trunc('hour', time), cluster, namespace, pod, series
