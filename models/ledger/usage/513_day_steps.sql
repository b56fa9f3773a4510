-- One row per day and tool span, retrieval span, or call that names a task or a step. A call inside a tool has the tool's
-- `step_key`. `is_repeated`: the call failed, and its task then made another in a step of that name.
-- needs: raw.requests, raw.steps
with spans as (
    select call, if(step_id is null, call, hash(trace_id, step_id)) as step_key, step_id is null as is_step, 'call' as kind,
        step, model, trace_id, start, "end", team, service, task_id, session_id,
        is_failure(status) as has_failed,
        coalesce(handled_as in ('cache_hit', 'rejected'), false) as is_free
    from request_records
    where call is not null
    union all by name
    select hash(trace_id, step_id) as step_key, true as is_step, role as kind,
        step, trace_id, start, "end", team, service, task_id, session_id, has_failed
    from raw.steps
    where start <= $end and "end" >= $start
),
daily as materialized (
    select d.day, s.*
    from spans as s
    join days as d on s.start < d.day_end and (s."end" > d.day_start or s.start >= d.day_start)
    where d.day between $first_day and $last_day
),
-- Some instrumentation labels only the calls. A tool then takes the names that the rest of its trace agrees on.
traces as (
    select day, trace_id, if(min(columns('^(team|service|session_id)$')) = max(columns('^(team|service|session_id)$')),
            min(columns('^(team|service|session_id)$')), null) as "\0",
        if(min(nullif(task_id, trace_id)) = max(nullif(task_id, trace_id)), min(nullif(task_id, trace_id)), null) as task_id
    from daily
    where trace_id is not null
    group by day, trace_id
),
last_calls as (
    select day, service, task_id, step, max(start) as start
    from daily
    semi join (from daily where has_failed) using (day, task_id)
    where kind = 'call'
    group by all
)
select s.* replace (
    coalesce(s.team, if(s.call is null, t.team, null)) as team,
    coalesce(s.service, if(s.call is null, t.service, null)) as service,
    if(s.call is null and s.task_id = s.trace_id, coalesce(t.task_id, s.task_id), s.task_id) as task_id,
    coalesce(s.session_id, t.session_id) as session_id
), coalesce(s.kind = 'call' and s.has_failed and l.start >= s."end" and l.start > s.start, false) as is_repeated
from daily as s
left join traces as t using (day, trace_id)
left join last_calls as l on l.day = s.day and l.task_id = s.task_id
    and l.service is not distinct from s.service and l.step is not distinct from s.step
