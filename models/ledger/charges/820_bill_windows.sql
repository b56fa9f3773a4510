-- One row per cluster and window, with the bill and the ledger, which must be equal.
-- publish: by month, visible to admins
with totals as (
    select day, cluster, window_start, window_end,
        sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours,
        list_sort(list(distinct load_id)) as load_ids
    from published_pod_windows
    where day between $first_day and $last_day
    group by all
    union all
    select day, cluster, window_start, window_end, sum(cost), 0, 0, []
    from published_api_hours
    where day between $first_day and $last_day and cost <> 0
    group by all
),
lines as (
    select day, cluster, window_start, window_end,
        sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
    from ledger
    group by all
)
select day, cluster, window_start, window_end, totals.cost, totals.gpu_cost, totals.gpu_hours,
    coalesce(lines.cost, 0) as ledger_cost,
    coalesce(lines.gpu_cost, 0) as ledger_gpu_cost,
    coalesce(lines.gpu_hours, 0) as ledger_gpu_hours,
    totals.load_ids
from totals
full join lines using (day, cluster, window_start, window_end)
