-- One row per day, reservation and cluster that it fits, with the price of a GPU-hour there: that of the idle GPUs of its
-- model, else of all its nodes, else of its pods on the latest of 7 days. `model_idle` is that model's idle cost.
-- needs: raw.reservations
with placed as (
    select c.day, c.cluster, r.team, r.gpu_model, r.gpus, r.load_id, concat_ws(', ', r.cluster, r.gpu_model) as scope
    from (select distinct day, cluster from published_billed_windows where day between $first_day and $last_day) as c
    join current_reservations() as r on c.day between r.starts and r.ends and fits(r.cluster, c.cluster)
    where r.gpus > 0
),
models as (select distinct day, cluster, gpu_model from placed),
by_nodes as (
    select m.*, sum(n.idle_gpu_cost) as idle,
        if(sum(n.idle_gpu_hours) > 0.001 and idle > 0, idle / sum(n.idle_gpu_hours), sum(n.gpu_cost) / nullif(sum(n.gpu_hours), 0))
            as rate
    from models as m
    join published_nodes_daily as n on n.day = m.day and n.cluster = m.cluster and fits_gpu(m.gpu_model, n.gpu_model)
    group by m.day, m.cluster, m.gpu_model
),
by_pods as (
    select m.*, sum(p.gpu_cost) / sum(p.gpu_hours) as rate
    from models as m
    join published_pods as p on p.day between m.day - $lookback and m.day and p.cluster = m.cluster
        and fits_gpu(m.gpu_model, p.gpu_model)
    where p.gpu_hours > 0
    group by m.day, m.cluster, m.gpu_model, p.day
    qualify p.day = max(p.day) over (partition by m.day, m.cluster, m.gpu_model)
)
select r.*, coalesce(n.rate, p.rate) as rate, if(r.gpu_model is null, null, n.idle) as model_idle
from placed as r
left join by_nodes as n on n.day = r.day and n.cluster = r.cluster and n.gpu_model is not distinct from r.gpu_model
left join by_pods as p on p.day = r.day and p.cluster = r.cluster and p.gpu_model is not distinct from r.gpu_model
