-- The same with what each takes from the spans above it. Spans in a loop, or nested too deeply, are never reached.
--   usage_above   the nearest with tokens or a cost
--   marked_above  the nearest marked as a call, unless a tool or an agent lies between
--   either_above  the nearest that is either, on the same condition
with recursive tree as (
    select node, role, is_marked, tokens, has_usage, 1 as depth,
        null::bigint as usage_above, null::bigint as marked_above, null::bigint as either_above,
        team, service, task_id, session_id, customer, step, step_id, is_health_check
    from span_nodes
    where parent is null
    union all
    select s.node, s.role, s.is_marked, s.tokens, s.has_usage, if(s.is_below_team, 1, p.depth + 1),
        if(p.has_usage, p.node, p.usage_above),
        case when p.is_marked then p.node when p.role is null then p.marked_above end,
        case when p.is_marked or p.has_usage then p.node when p.role is null then p.either_above end,
        -- An engine's own labels may say only who runs it.
        if(takes_labels, coalesce(if(s.role = 'engine', p.team, null), s.team, p.team), s.team),
        if(takes_labels, coalesce(if(s.role = 'engine', p.service, null), s.service, p.service), s.service),
        coalesce(s.task_id, if(takes_labels, p.task_id, null)), coalesce(s.session_id, if(takes_labels, p.session_id, null)),
        coalesce(s.customer, if(takes_labels, p.customer, null)),
        if(not takes_labels, s.step, if(s.step_id is null and p.step_id is not null, p.step, coalesce(s.step, p.step))),
        coalesce(s.step_id, if(takes_labels, p.step_id, null)), s.is_health_check or p.is_health_check
    from tree as p
    join span_nodes as s on s.parent = p.node
    where p.depth < $trace_depth or s.is_below_team
)
from tree
