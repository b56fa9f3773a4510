-- The GPUs on which a load of metrics named each pod, by the hour. The bill needs them after compaction has dropped the samples.
create table raw.devices (
    load_id integer not null, start timestamp not null, "end" timestamp not null,
    cluster varchar, namespace varchar, pod varchar not null, device varchar
);

insert into raw.devices
select load_id, min(time), max(time), cluster, namespace, pod, series
from raw.metrics
where name like 'DCGM_FI_%'
group by load_id, date_trunc('hour', time), cluster, namespace, pod, series;
