-- One row: by how much the capacity around a change, and the idle part of it, fell from the days before to those
-- after, at the prices after. The capacity is the cluster's GPUs of some models, if `/assets` has them for every
-- day; else the whole cluster. `is_gpus_only` says which. There is no row if the bill has no idle cost at all.
with nodes as (
    select *, list_contains($after, day) as is_after, list_contains($gpu_models, gpu_model) as is_picked
    from nodes_daily
    where cluster = $cluster and list_contains($before || $after, day)
),
models as (
    select sum(if(is_after, -gpu_hours, gpu_hours)) as hours,
        sum(if(is_after, -idle_gpu_hours, idle_gpu_hours)) as idle_hours,
        coalesce(sum(gpu_cost) filter (is_after) / nullif(sum(gpu_hours) filter (is_after), 0),
            sum(gpu_cost) / nullif(sum(gpu_hours), 0)) as price
    from nodes
    where is_picked
    group by gpu_model
),
lines as (
    select day, gpu_model, state, cost, gpu_cost, gpu_hours, list_contains($after, day) as is_after
    from ledger_daily
    where cluster = $cluster and list_contains($before || $after, day)
),
pods as (
    select sum(gpu_cost) filter (not is_after) as before, sum(gpu_hours) filter (not is_after) as hours,
        sum(gpu_cost) filter (is_after) / nullif(sum(gpu_hours) filter (is_after), 0) as price
    from lines
    where state <> 'idle'
    group by gpu_model
),
prices as (select coalesce(sum(coalesce(hours * price, before)) / nullif(sum(before), 0), 1) as rise from pods),
falls as (select state, if(is_after, -cost, cost + gpu_cost * (rise - 1)) as fall from lines, prices),
listed as (
    select sum(gpu_hours) as gpu_hours, sum(allocated_gpu_hours) as allocated, sum(measured_gpu_hours) as measured
    from nodes
    where is_picked
)
select true as is_gpus_only, sum(hours * price)::double as fall, sum(idle_hours * price)::double as idle_fall
from models
having (select count(distinct day) from nodes) = len($before || $after)
    and (select measured >= 0.999 * gpu_hours from listed)
    -- Nodes that were listed for part of a day only would look like nodes given back.
    and (select allocated from listed)
        >= 0.999 * (select sum(gpu_hours) from lines where list_contains($gpu_models, gpu_model) and state <> 'idle')
union all
select false, sum(fall)::double, sum(fall) filter (state = 'idle')::double as idle_fall
from falls
having idle_fall is not null
order by is_gpus_only desc
limit 1
