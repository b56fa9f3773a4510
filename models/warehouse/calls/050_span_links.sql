-- One row per call span and the one above it that wraps it. Twins go by the first of them.
with pairs as (
    select i.node as inner_node, o.node as outer_node
    from call_spans as i
    join call_spans as o on o.node = i.above
    -- After a failed attempt, the answer came from elsewhere.
    where not (i.has_failed and not o.has_failed and o.has_usage and not i.has_usage and o.node not in (
            select above from call_spans where above is not null and not has_failed
        ))
        and (
            -- A server has its own clock, and may have its own id.
            i.is_server
            or coalesce(
                i.request_id = o.request_id,
                (
                    (micros(o.start, i.start) >= -50000 and micros(o."end", i."end") <= 50000)
                    -- A stream can outlast the span that asked for it.
                    or (i.has_usage and i.input_tokens = o.input_tokens and i.output_tokens = o.output_tokens)
                )
                and (i.start < o."end" or i.start = o.start)
                -- An embedding that was made in the course of a chat is a call of its own.
                and not coalesce(i.has_usage and i.output_tokens = 0 and o.output_tokens > 0 and i.model <> o.model, false)
            )
        )
)
select distinct coalesce(i.first_twin, inner_node) as inner_node, coalesce(o.first_twin, outer_node) as outer_node
from pairs
left join twin_spans as i on i.node = inner_node
left join twin_spans as o on o.node = outer_node
