with unset as (
    from unset_prices
    where in_period(day) and picked('clusters', cluster)
        and strftime(day, '%Y-%m') not in (select month from statements where reopened_at is null)
)
select 'warning' as severity, cluster as subject, null::double as cost,
    format('Nobody has set a price for {} in {}. OpenCost''s is a placeholder, so statements and money alerts wait.',
        some_of(list(distinct coalesce(gpu_model, 'GPUs of unknown model'))), cluster) as message,
    'Give a price for each GPU model, or confirm OpenCost''s, <how>.' as fix, 'prices' as command,
    'Nobody has set a price for its GPUs, so its cost is a placeholder.' as caveat,
    (select list(distinct workload) from pods as p where p.cluster = unset.cluster and in_period(p.day) and p.gpu_hours > 0)
        as workloads
from unset
group by cluster
