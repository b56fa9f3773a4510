-- The workloads whose cost may need dividing: those with GPUs, and those that any record or `follows` mentions.
-- The rest, most of a cluster's pods, go straight to the ledger as `general`.
with mentioned as (
    select pod from raw.holds where start <= $end and "end" >= $start
    union select pod from raw.metrics where time between $start and $end
)
select workload
from published_pods
where day between $first_read_day and $last_read_day and (gpu_hours <> 0 or gpu_cost <> 0 or pod in (from mentioned))
union select workload from published_named_workloads where day between $first_read_day and $last_read_day
union select workload from published_coverage where day between $first_read_day and $last_read_day
union select workload from routers
union select lead_workload from routers where lead_workload is not null
