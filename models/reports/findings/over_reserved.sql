-- A cluster's GPUs on a day are those of all its nodes. Without nodes, they are its GPU cost at its pods' mean price.
with reserved as (
    select d.day, r.* from (select distinct day from reservation_days where in_period(day)) as d
    join reservations as r on d.day between r.starts and r.ends
),
scopes as (
    select day, cluster, gpu_model from reserved union select day, cluster, null from reserved union select day, null, null from reserved
),
billed as (
    select day, cluster, sum(gpu_cost) as gpu_cost, sum(micros(window_start, window_end)) / 3600e6 as hours
    from bill_windows semi join reserved using (day)
    group by all
),
gpus as (
    select day, cluster, gpu_model, gpu_count as gpus from nodes_daily semi join reserved using (day)
    union all
    select day, cluster, null, b.gpu_cost / nullif(sum(p.gpu_cost), 0) * sum(p.gpu_hours) / b.hours
    from billed as b join pods as p using (day, cluster)
    where (day, cluster) not in (select (day, cluster) from nodes_daily)
    group by day, cluster, b.gpu_cost, b.hours
),
compared as (
    select day, coalesce(nullif(concat_ws(', ', cluster, gpu_model), ''), 'all clusters') as scope,
        (select sum(r.gpus) from reserved as r where r.day = s.day and fits(s.cluster, r.cluster) and fits_gpu(s.gpu_model, r.gpu_model))
            as wanted,
        (select sum(g.gpus) from gpus as g where g.day = s.day and fits(s.cluster, g.cluster) and fits_gpu(s.gpu_model, g.gpu_model))
            as available
    from scopes as s
)
select 'warning' as severity, null::double as cost, scope as subject,
    format('On {}, teams had reserved {:g} GPUs in {}, which had {:g}.', day, wanted, scope, round(available::double, 1)) as message,
    'They share what was idle. Lower the reservations, or add GPUs.' as fix
from compared
where wanted > available * 1.001
qualify day = max(day) over (partition by scope)
