-- One row a span of the changed traces. `node` is its newest stored row, and `parent` that of its parent, if stored.
with keys as materialized (
    select trace_id, span_id, max(rowid) as node, list(load_id) as loads
    from raw.spans
    semi join changed_traces using (trace_id)
    group by all
)
select own.node, above.node as parent, own.loads, s.trace_id, s.role,
    coalesce(s.role in ('call', 'gateway', 'engine'), false) as is_marked,
    coalesce(s.input_tokens, 0) + coalesce(s.output_tokens, 0) as tokens,
    tokens > 0 or coalesce(s.cost, 0) <> 0 as has_usage,
    s.team, s.service, s.task_id, s.session_id, s.customer,
    if(s.role in ('tool', 'retrieval'), coalesce(s.step, s.tool, s.role), s.step) as step,
    if(s.role in ('tool', 'retrieval'), s.span_id, null) as step_id,
    s.handled_as is not distinct from 'health_check' as is_health_check
from keys as own
join raw.spans as s on s.rowid = own.node
left join keys as above on above.trace_id = s.trace_id and above.span_id = s.parent_id
