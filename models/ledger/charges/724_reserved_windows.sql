-- One row per reservation and cluster window: the GPUs that the team's pods held under it, in all of its clusters.
-- A reservation that fits several clusters counts once, and `share` lays it on them by their idle GPU cost.
-- needs: reserved_days
with bill as materialized (
    select day, cluster, window_start, window_end, role = 'idle' as is_idle, owner, gpu_model,
        sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
    from published_pod_windows
    where day between $first_day and $last_day
    group by all
),
windows as (
    select day, cluster, window_start, window_end, micros(window_start, window_end) / 3600e6 as hours,
        money(greatest(sum(gpu_cost) filter (is_idle), 0)) as idle_cost, money(greatest(sum(gpu_hours) filter (is_idle), 0)) as idle_hours
    from bill
    group by all
),
placed as materialized (
    select r.*, w.* exclude (day, cluster), if(r.rate > 0, w.idle_cost / w.hours, 0) + 1e-9 as weight,
        coalesce(sum(b.gpu_hours), 0) as held_hours
    from reserved_days as r
    join windows as w using (day, cluster)
    left join bill as b on b.cluster = w.cluster and b.window_start = w.window_start and b.window_end = w.window_end
        and not b.is_idle and b.owner = r.team and fits_gpu(r.gpu_model, b.gpu_model)
    group by all
),
paired as (
    select p.*, o.weight as other_weight, o.held_hours / o.hours as other_gpus,
        micros(greatest(p.window_start, o.window_start), least(p.window_end, o.window_end)) / 3600e6 / p.hours as overlap
    from placed as p
    join placed as o on o.day = p.day and o.team = p.team and o.scope = p.scope
        and o.window_start < p.window_end and o.window_end > p.window_start
)
select * exclude (other_weight, other_gpus, overlap),
    any_value(weight) / sum((other_weight * overlap)::decimal(38, 18)) as share, sum(money(other_gpus * overlap)) as held_gpus
from paired
group by all
