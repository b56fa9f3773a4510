-- One row per step of a task or a trace, over its whole life.
with found as (
    select service, task_id, step_id, min(trace_id) as trace_id, min(step) as step, min(kind) as kind, min(start) as start,
        max("end") as "end", bool_or(has_failed) as has_failed, max(calls) as calls, max(unpriced_calls) as unpriced_calls,
        sum(cost) as cost, if(count(held_cost) = count(*), sum(held_cost), null) as held_cost,
        if(count(gpu_seconds) = count(*), round(sum(gpu_seconds), 6), null) as gpu_seconds,
        if(count(held_cost) = count(*), round(sum(held_gpu_seconds), 6), null) as held_gpu_seconds
    from steps
    where (task_id = $id or trace_id in ($id, lower($id))) and picked('services', service)
    group by service, task_id, step_id
)
select service, task_id, trace_id, step, kind, start, "end",
    micros(min(start) over (partition by service, task_id), start) / 1e6 as offset_seconds, micros(start, "end") / 1e6 as seconds,
    has_failed, calls, unpriced_calls, if(unpriced_calls > 0 and cost = 0, null, cost) as cost, held_cost,
    gpu_seconds, held_gpu_seconds
from found
order by min(start) over (partition by service, task_id), service, task_id, start, "end" desc, step, step_id
