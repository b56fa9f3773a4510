-- One row per reservation and cluster window, with the idle GPU cost that it takes: its unused GPU-hours at their
-- price. Where less than that was idle, as others borrowed the GPUs, the reservations divide what was.
-- needs: reserved_windows
with priced as (
    select *, gpus * hours * share as reserved_hours, greatest(gpus - held_gpus, 0) * hours * share as unused_hours,
        money(unused_hours * greatest(rate, 0)) as worth
    from reserved_windows
),
capped as (
    select *, money(worth * least(1, greatest(model_idle, 0) / nullif(if(model_idle is null, 0, sum(worth) over model), 0))) as wanted
    from priced
    window model as (partition by day, cluster, gpu_model)
),
ordered as (
    select *, sum(wanted) over same as total, sum(wanted) over (same order by team, scope) as running
    from capped
    window same as (partition by cluster, window_start, window_end)
)
select * exclude (worth, wanted, total, running),
    if(wanted > 0, part(money(least(total, idle_cost)), running, wanted, total), money(0)) as cost,
    if(wanted > 0 and idle_cost > 0, part(money(idle_hours * least(total / idle_cost, 1)), running, wanted, total), money(0))
        as gpu_hours
from ordered
