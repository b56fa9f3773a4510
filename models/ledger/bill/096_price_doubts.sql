-- One row a day, cluster, doubt about how its GPUs were priced, and the GPU model concerned.
-- publish: by month, visible to admins
with doubts as (
    select day, cluster, 'scaled_idle' as doubt, null as gpu_model, rated_cost as cost
    from priced_idle
    where is_scaled and listed_cost <> 0
    union all
    select p.day, p.cluster, if(p.is_tied, 'tied_rates', 'no_rate'), c.product, p.rated_cost
    from priced_pods as p
    join cards as c using (frame, machine)
    where p.is_tied or not p.is_rated and p.gpu_hours > 0
        and exists (from current_rates() as r where r.gpu_hourly is not null and p.day between r.starts and r.ends)
)
select day, cluster, doubt, gpu_model, money(sum(cost * coalesce(exchange, 1))) as cost
from doubts
left join cluster_exchange using (day, cluster)
group by all
