-- One row per span, with the pod's mean price and GPUs in it.
select span, day, cluster, workload, pod, is_recorded as is_watched, evidence = 'metrics' as from_metrics,
    min(span_start) as start, max(span_end) as "end",
    sum(replica_cost) * 3600e6 / sum(micros(span_start, span_end)) as hourly_cost,
    sum(replica_gpu_hours) * 3600e6 / sum(micros(span_start, span_end)) as gpus
from priced
where span_end > span_start
group by all
