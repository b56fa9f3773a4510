-- One row per call and span that records it. A call is an innermost span, with its twins and its wrappers.
-- `calls` is how many calls the span wraps, and `rank` orders a call's spans from the inside out.
-- `is_trusted` is false for a team's span around an admin's call, which gives it no values.
with recursive spans as materialized (
    select node, coalesce(first_twin, node) as first_twin, has_usage, span_id, sender
    from call_spans left join twin_spans using (node)
),
wrapped as (
    select node as call, node as first_twin, 0 as distance, sender as call_sender
    from spans
    anti join span_links on outer_node = node
    where node = first_twin
    union all
    select call, outer_node, distance + 1, call_sender from wrapped join span_links on inner_node = first_twin
),
counts as (select first_twin, count(*) as calls from wrapped group by all)
select call, node, calls, distance, has_usage, sender is not distinct from call_sender as is_trusted,
    (distance * 2 + (node <> first_twin)::integer)::bigint * 4294967296 + (hash(span_id) >> 32)::bigint as rank
from wrapped
join counts using (first_twin)
join spans using (first_twin)
