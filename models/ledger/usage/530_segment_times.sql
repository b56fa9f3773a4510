-- One row a segment, with its nanoseconds split: busy, free, and blind (a gap between the gauge's samples).
-- needs: segments
with by_requests as (select segment, sum(busy) as busy from swept group by segment),
by_gauge as (
    select s.segment,
        1000 * sum(micros(greatest(g.start, s.start), least(g."end", s."end"))) as seen,
        sum(round(1000 * g.busy * micros(greatest(g.start, s.start), least(g."end", s."end")))::bigint) as busy
    from segments as s
    join gauge_spans as g on g.pod_window = s.pod_window and g.start < s."end" and g."end" > s.start
    where s.evidence = 'metrics'
    group by s.segment
)
select segment, s.pod_window, s.evidence,
    coalesce(r.busy, g.busy, 0)::bigint as busy_time,
    case when s.evidence = 'metrics' then 1000 * micros(s.start, s."end") - coalesce(g.seen, 0) else 0 end::bigint as blind,
    1000 * micros(s.start, s."end") - busy_time - blind as free
from segments as s
left join by_requests as r using (segment)
left join by_gauge as g using (segment)
