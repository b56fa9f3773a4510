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
        sum(cost) as ledger_cost, sum(gpu_cost) as ledger_gpu_cost, sum(gpu_hours) as ledger_gpu_hours
    from ledger
    group by all
)
select day, cluster, window_start, window_end, cost, gpu_cost, gpu_hours, coalesce(columns('^ledger_'), 0), load_ids
from totals
full join lines using (day, cluster, window_start, window_end)
