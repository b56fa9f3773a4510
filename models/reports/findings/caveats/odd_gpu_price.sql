-- The bounds are wide, and hold only for currencies worth about a dollar.
with priced as (
    select day, cluster, coalesce(gpu_model, node_type) as model, gpu_cost, gpu_hours from nodes_daily
    union all
    -- Where no node is listed, the pods show what a rate or an exchange rate made of the price.
    select day, cluster, gpu_model, gpu_cost, gpu_hours
    from pods
    semi join price_steps using (day, cluster)
    anti join nodes_daily using (day, cluster)
    where gpu_cost <> 0
),
outliers as (
    select cluster, coalesce(model, 'its GPUs') as gpus,
        sum(gpu_cost) as cost, (sum(gpu_cost) / sum(gpu_hours))::double as price
    from priced
    where gpu_hours > 0 and in_period(day) and picked('clusters', cluster)
        and $currency in ('USD', 'EUR', 'GBP', 'CHF', 'CAD', 'AUD')
        and gpu_cost / gpu_hours not between 0.03 and 50
    group by cluster, gpus
)
select 'warning' as severity, gpus || ' in ' || cluster as subject, cost,
    format('In {}, the bill prices {} at {:.4f} {} a GPU-hour, which is implausible.',
        cluster, gpus, price, $currency) as message,
    'Load or correct a rate for these GPUs. If the cluster is priced in another currency, set that <how>, '
        || 'and check its exchange rate.' as fix, 'clusters.NAME' as setting,
    'Its GPUs are billed at an implausible price.' as caveat,
    (
        select list(distinct p.workload)
        from pods as p
        where p.cluster = outliers.cluster and in_period(p.day) and p.gpu_hours > 0
            and p.gpu_cost / p.gpu_hours not between 0.03 and 50
    ) as workloads,
    []::varchar[] as services, true as is_about_price
from outliers
