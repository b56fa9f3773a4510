-- One row per span that records a call: it is marked as one, or it has usage and no span below it has any.
-- `above` is the nearest such span that may record the same call.
with found as materialized (
    from span_tree
    where is_marked
        or (has_usage and node not in (select usage_above from span_tree where has_usage and usage_above is not null))
)
select f.node, coalesce(either.node, f.marked_above) as above, f.has_usage,
    s.trace_id, s.span_id, s.parent_id, s.start, s."end", s.name_hash, s.sent_by[1] as sender,
    coalesce(s.role in ('gateway', 'engine'), false) as is_server, s.status is not distinct from 'error' as has_failed,
    s.request_id, s.model, s.response_model,
    coalesce(s.input_tokens, 0) as input_tokens, coalesce(s.output_tokens, 0) as output_tokens
from found as f
join raw.spans as s on s.rowid = f.node
left join found as either on either.node = f.either_above
