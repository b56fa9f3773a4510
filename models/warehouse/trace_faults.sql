-- The changed traces in which a sender has too many spans, or spans that the walk from their roots did not reach.
select trace_id, count(*) as spans, count(depth) as reached, coalesce(max(depth), 0) as depth
from span_nodes
left join span_tree using (node)
group by trace_id, sender
having spans > $trace_spans or reached < spans
order by trace_id
