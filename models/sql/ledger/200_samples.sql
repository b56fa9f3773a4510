-- One row a pod, signal, series and sample.
with newest as (
    select time, cluster, namespace, pod, name, series, le, arg_max(value, (load_id, rowid)) as value
    from raw.metrics
    where time between $start and $end and name = 'vllm:num_requests_running'
    group by all
)
select p.cluster, p.namespace, p.pod, 'running' as signal, m.series, m.time, m.value
from newest as m
join days as d on m.time >= d.day_start and m.time < d.day_end
join published_pods as p on p.day = d.day and p.pod = m.pod
    and coalesce(m.cluster, p.cluster) = p.cluster and coalesce(m.namespace, p.namespace) = p.namespace
