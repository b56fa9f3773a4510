-- The priced bill, with one row per pod and window. The `_change` columns lead from OpenCost's price to `cost`; the
-- first two are in the cluster's currency.
-- publish: by day, visible to admins
with restated as (
    select w.*, coalesce(p.gpu_hours, w.gpu_hours) as new_hours, p.is_shared,
        -- Restated idle GPUs get a row of their own.
        case when i.cluster is not null then money(0) else coalesce(p.rated_cost, w.gpu_cost) end as new_gpu_cost,
        coalesce(p.shared_cost - p.listed_cost, 0) as shared_change,
        coalesce(p.rated_cost - p.shared_cost, 0) as rate_change,
        case when i.cluster is not null then w.has_negative_cost and w.cost < w.gpu_cost else w.has_negative_cost end
            as is_negative
    from listed_windows as w
    left join priced_pods as p using (line)
    left join priced_idle as i
        on w.role = 'idle' and i.cluster = w.cluster and i.window_start = w.window_start and i.window_end = w.window_end
    union all by name
    select day, cluster, window_start, window_end, load_id, 'idle' as role, '__idle__' as namespace,
        cluster || '/__idle__' as workload, money(0) as cost, money(0) as gpu_cost, money(0) as new_hours,
        rated_cost as new_gpu_cost, shared_cost - listed_cost as shared_change, rated_cost - shared_cost as rate_change,
        rated_cost < -0.000001 as is_negative, false as has_null_cost
    from priced_idle
),
converted as (
    select r.*, r.cost - r.gpu_cost + r.new_gpu_cost as own_cost,
        coalesce(money(r.new_gpu_cost * x.exchange), money(r.new_gpu_cost)) as home_gpu_cost,
        money(coalesce(money((r.cost - r.gpu_cost) * x.exchange), r.cost - r.gpu_cost) + home_gpu_cost) as home_cost
    from restated as r
    left join cluster_exchange as x using (day, cluster)
)
select * exclude (
        line, label_set, has_device, gpu_shares, unbilled_usage, new_hours, new_gpu_cost, own_cost,
        home_cost, home_gpu_cost, is_shared, is_negative
    ) replace (
        home_cost as cost, home_gpu_cost as gpu_cost, money(new_hours) as gpu_hours, is_negative as has_negative_cost,
        case when new_hours > 0 or new_gpu_cost <> 0 or gpu_cost <> 0 then gpu_model end as gpu_model,
        case when is_shared then coalesce(new_hours * 3600e6 / micros(life_start, life_end), gpus) else gpus end as gpus,
        case when is_shared then coalesce(gpu_usage, unbilled_usage) else gpu_usage end as gpu_usage
    ),
    home_cost - own_cost as currency_change
from converted
