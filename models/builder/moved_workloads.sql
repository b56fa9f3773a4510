-- One row per day, workload as it was named at compaction, and name now, with how the workload has been repriced.
select day, workload, workload_now,
    row_number() over (same order by sum(cost_now) desc, workload_now desc) = 1 as is_main,
    coalesce(sum(sum(cost_now)) over same / nullif(sum(sum(cost)) over same, 0), 1) as cost_ratio,
    coalesce(sum(sum(gpu_hours_now)) over same / nullif(sum(sum(gpu_hours)) over same, 0), 1) as gpu_ratio
from compacted_pods
group by day, workload, workload_now
window same as (partition by day, workload)
