-- The workloads whose cost may need dividing: those with GPUs, and those with a kept window.
with pods as (from published_pods where day between $first_day and $last_day)
select workload from pods where gpu_hours <> 0 or gpu_cost <> 0
union
select workload
from pods
semi join (select day, cluster, namespace, place as pod from kept_windows) using (day, cluster, namespace, pod)
