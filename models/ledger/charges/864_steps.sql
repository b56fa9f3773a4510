-- One row per day, step and paying team. `kind` is tool, retrieval, call (one outside those) or wait (a held pause
-- between two steps). `cost` is its calls' working and API cost, without its `unpriced_calls`. `held_cost` is the
-- session hold during it, or null if unknown. Rows with one `step_id` repeat its times and `calls`.
-- publish: by day, visible by team
-- view
-- needs: step_parts
with details as materialized (
    select day, step_key, coalesce(min(kind) filter (is_step), 'tool') as kind,
        -- A call can outlast its tool's day, and then stands in for it.
        arg_min_null(columns('^(start|end|step|task_id|trace_id|has_failed|named_.*)$'), if(is_step, 0, epoch_us(start))),
        count(distinct coalesce(call, step_key)) filter (step_parts.kind = 'call') as calls,
        count(distinct call) filter (is_unpriced and start >= day_start) as unpriced_calls,
        max({'cost': cost, 'team': team, 'service': service}) filter (team is not null) as costliest
    from step_parts
    join days using (day)
    group by day, step_key
),
-- A free step goes to the payer of its task's costliest step.
owners as materialized (
    select day, step_key,
        coalesce(costliest, max(costliest) over (partition by day, task_id, named_team, named_service)) as payer,
        coalesce(payer['team'], payer_of(named_team, named_service, 'unassigned')) as team,
        coalesce(payer['service'], service_of(named_service), 'unassigned') as service
    from details
),
lines as (
    select day, step_key, coalesce(p.team, o.team) as team, coalesce(p.service, o.service) as service, cost, gpu_seconds,
        if(has_failed, cost, 0) as failed_cost, "end" is null as is_unmeasured, cost is not null and gpu_seconds is null as lacks_gpus
    from step_parts as p
    join owners as o using (day, step_key)
    where kind <> 'wait'
    union all by name
    select day, step_key, coalesce(r.to_team, h.team) as team, o.service, h.cost is null as is_unmeasured,
        coalesce(part(h.cost, r.running, r.weight, r.total), h.cost) as held_cost,
        (3600 * h.gpu_hours * coalesce(r.weight / r.total, 1))::decimal(24, 9) as held_gpu_seconds
    from published_step_holds as h
    left join recharge_parts as r using (day, team, service, workload)
    join owners as o using (day, step_key)
),
sums as (
    select day, step_key, team, service, coalesce(sum(columns('^.*(?:cost|seconds)$')), 0) as "\0",
        bool_or(is_unmeasured) is true as is_unmeasured, bool_or(lacks_gpus) is true as lacks_gpus
    from lines
    group by day, step_key, team, service
)
select day, team, service, task_id, trace_id, lower(to_hex(step_key)) as step_id, step, kind, start, "end", has_failed,
    calls, unpriced_calls, money(cost) as cost, money(if(has_failed, cost, failed_cost)) as failed_cost,
    money(if(is_unmeasured, null, held_cost)) as held_cost, if(lacks_gpus, null, gpu_seconds)::double as gpu_seconds,
    if(is_unmeasured, null, held_gpu_seconds)::double as held_gpu_seconds
from sums
join details using (day, step_key)
