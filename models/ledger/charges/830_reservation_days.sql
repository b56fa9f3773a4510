-- One row per day, cluster and reservation: its GPU-hours, the most GPUs held in a window, and the idle that it paid for.
-- publish: by month, visible by team
-- needs: reserved_idle
with sums as (
    select day, cluster, team, scope, gpu_model, gpus, load_id, rate is not null as has_price, max(held_gpus) as peak_gpus,
        money(sum(money(reserved_hours))) as reserved_hours, money(sum(held_hours)) as held_hours,
        money(sum(money(unused_hours))) as unused_hours, money(sum(cost)) as cost, money(sum(gpu_hours)) as gpu_hours
    from reserved_idle
    group by all
)
select r.*, money(coalesce(sum(l.gpu_hours) filter (l.family = 'working'), 0)) as working_hours,
    money(coalesce(sum(l.gpu_hours) filter (l.state = 'unmeasured'), 0)) as unmeasured_hours
from sums as r
left join ledger_daily as l on l.day = r.day and l.cluster = r.cluster and l.owner = r.team and fits_gpu(r.gpu_model, l.gpu_model)
group by all
