-- One row per day and step or call, with each of its cost lines if it has any. A call that was swept on Spark, or compacted
-- by an earlier release, is known only by its task and start.
-- needs: published_usage_steps, call_costs
with known as (from published_usage_steps where day between $first_day and $last_day)
select day, coalesce(k.step_key, hash(c.task_id, c.started_at)) as step_key, coalesce(k.call, c.call) as call,
    k.is_step is not false as is_step, coalesce(k.kind, 'call') as kind,
    coalesce(k.step, k.model, split_part(c.workload, '/', -1), 'unnamed') as step,
    coalesce(k.task_id, c.task_id) as task_id, k.trace_id, coalesce(k.start, c.started_at) as start, k."end",
    k.has_failed is true as has_failed, k.team as named_team, k.service as named_service,
    c.team, c.service, c.cost, c.gpu_seconds, c.is_repeated,
    not coalesce(c.is_priced, k.kind <> 'call' or k.is_free) as is_unpriced
from known as k
full join call_costs as c using (day, call)
