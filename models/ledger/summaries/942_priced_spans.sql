-- One row a span, with the pod's mean price and GPUs in it.
select span, day, cluster, workload, pod, is_watched, min(life_start) as start, max(life_end) as "end",
    sum(cost) * 3600e6 / sum(micros(life_start, life_end)) as hourly_cost,
    sum(gpu_hours) * 3600e6 / sum(micros(life_start, life_end)) as gpus
from watched_windows
where life_end > life_start
group by all
