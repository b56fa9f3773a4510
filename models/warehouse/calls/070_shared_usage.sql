-- One row per call that has no usage of its own, with its equal part of the usage of a span that wraps several such
-- calls. Their models must agree unless it states a cost, since its tokens could not be priced otherwise.
with nearest as (
    select call, arg_min(node, rank) as node, arg_min(calls, rank) as calls
    from call_members
    semi join (from call_members where calls > 1 and has_usage) using (call)
    where has_usage and is_trusted
    group by call
),
sharing as (
    select n.call, n.node, n.calls, s.input_tokens, s.output_tokens, s.cached_input_tokens, s.cache_write_tokens,
        s.cost, s.currency, row_number() over (partition by n.node order by own.start, own.span_id) as place
    from nearest as n
    join call_spans as own on own.node = n.call
    join raw.spans as s on s.rowid = n.node
    where n.calls > 1
    window same as (partition by n.node)
    qualify count(*) over same = n.calls
        and (s.cost is not null or coalesce(min(own.model) over same = max(own.model) over same, true))
)
select call, node, (columns('_tokens$') + calls - place) // calls, part(cost, place, 1, calls) as cost, currency
from sharing
